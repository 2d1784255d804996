"""A track as one session of an animal's record, with the user's corrections."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from pydantic import Field

from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.names import tidy
from dsl_core.records.cells import one_of
from dsl_core.records.cutting import Visits, record_from
from dsl_core.records.judging import paid_by_rule
from dsl_core.records.mapping import Mapping, Tracking
from dsl_core.records.naming import named_by
from dsl_core.records.record import OTHER, Record, SessionName
from dsl_core.records.session_names import MAX_NAME_LENGTH, name_cell, session_cell
from dsl_core.records.times import doubt_about_unit
from dsl_core.records.tracking.track import About, Track
from dsl_core.records.tracking.visits import Visit, seconds_of, visits_in
from dsl_core.records.visit_log import COLUMNS
from dsl_core.spreadsheets import csv_text
from dsl_core.values import Value


class Correction(Value):
    """The animal's true way between the visits at these two times."""

    began: float
    ended: float
    places: tuple[str, ...] = Field(min_length=1, max_length=200)  # the first replaces the visit at `began`
    reward: bool | None = None  # at the last of them; None leaves it to the column or the rule


class Edits(Value):
    subject: str = ""  # these two go before what the file says
    session: str = ""
    corrections: tuple[Correction, ...] = ()


class Extraction(NamedTuple):
    title: str
    record: Record
    visits: list[Visit]
    stretches: list[list[Visit]]  # for each path, its visits
    times: FloatArray  # of the frames that were kept
    positions: FloatArray | None
    gaps: FloatArray  # when each long gap in the track began

    def checked(self) -> Record:
        """The record, if it can be fitted."""
        if not self.record.seconds.any():
            raise InputError(f"{self.title}: the animal ran no path that the maze knows. Check the zones.")
        if doubt := doubt_about_unit(self.record.seconds, self.record.bounds):
            raise InputError(f"{self.title}: its {doubt}")
        return self.record

    def visit_log(self) -> str:
        paid = dict(zip((stretch[-1].time for stretch in self.stretches), self.record.reward.tolist(), strict=True))
        who = (self.record.subject, self.record.sessions[0])
        rows = [(*who, each.place, int(paid.get(each.time, each.reward)), round(each.time, 6)) for each in self.visits]
        return csv_text([COLUMNS, *rows])


def extract(track: Track, maze: Maze | None, mapping: Mapping | None, edits: Edits) -> Extraction:
    title = track.about.title
    if maze is None or mapping is None or mapping.tracking is None:
        raise InputError(
            f"{title} is a tracking file. "
            "Tie its zones to a maze in the dashboard, and save that as a mapping (--mapping)."
        )
    try:
        return _extracted(track, maze, mapping, mapping.tracking, edits)
    except InputError as error:
        raise InputError(f"{title}: {error}") from None


def identity(about: About, pattern: str, edits: Edits) -> tuple[str, SessionName]:
    """The animal and the session: as the user typed them, or from the file's columns, or from its name."""
    subject, session = edits.subject.strip() or about.subject, edits.session.strip() or about.session
    named = {} if subject and session else named_by(pattern, about.name)
    subject = subject or named.get("subject") or about.name.rpartition("/")[2]
    if about.individual and not edits.subject.strip():
        subject = f"{subject} {about.individual}"
    try:
        return name_cell(subject[-MAX_NAME_LENGTH:]), session_cell(session or named.get("session", "1"))
    except ValueError as error:
        raise InputError(str(error)) from None


def places_in(text: str, maze: Maze) -> tuple[str, ...]:
    """The places of a route as a user types it: with commas, arrows or, if no name has one, spaces between."""
    names = list(maze.exits)
    between = r"[,;>→]" if any("_" in tidy(name) for name in names) else r"[,;>→\s]"
    try:
        return tuple(names[one_of(names)(each.strip())] for each in re.split(between, text) if tidy(each))
    except ValueError as error:
        raise InputError(str(error)) from None


def _extracted(track: Track, maze: Maze, mapping: Mapping, how: Tracking, edits: Edits) -> Extraction:
    subject, session = identity(track.about, mapping.file_name, edits)
    visits, counts, times, positions, gaps = visits_in(
        track, maze, how, seconds_of(track, mapping.time_unit, how.frame_rate)
    )
    visits, applied = _corrected(visits, edits.corrections, maze)
    stops = [at for at, visit in enumerate(visits) if visit.place in maze.sites]
    stretches = [visits[start : stop + 1] for start, stop in pairwise(stops)]
    places, spans = list(maze.exits), np.array(list(pairwise(stops)), np.int64).reshape(-1, 2)
    columns = np.array([(places.index(place), paid, time) for place, paid, time in visits]).reshape(-1, 3).T
    seen = Visits(columns[0].astype(np.int64), columns[1], columns[2])
    record = record_from(subject, maze, [session], np.array([len(spans)]), seen, spans)
    record = record if how.reward else paid_by_rule(record)
    given = {each.ended: each.reward for each in applied if each.reward is not None}
    reward = np.array(
        [given.get(each[-1].time, paid) for each, paid in zip(stretches, record.reward, strict=True)], float
    )
    within = stops[-1] - stops[0] + 1 if stops else 0
    counts |= {
        "Visits before the first reward site or after the last, left out": len(visits) - within,
        "Paths that turn back or skip a zone, kept as 'other'": int((record.path == OTHER).sum()),
        "Corrections made by hand": len(applied),
        "Corrections dropped because the zones or settings changed since": len(edits.corrections) - len(applied),
    }
    unzoned = [place for place in maze.exits if place not in how.zones and place not in how.flags.values()]
    notes = [
        f"Read from {track.about.frames:,} frames ({track.about.source}).",
        *record.notes,
        *[f"Places without a zone: {', '.join(unzoned)[:200]}."] * bool(unzoned),
        *(f"{what}: {count:,}." for what, count in counts.items() if count),
    ]
    opening = int(visits[stops[0]].reward) if stops else 0
    record = replace(record, reward=reward, notes=tuple(notes), opening_rewards=(opening,))
    return Extraction(track.about.title, record, visits, stretches, times, positions, gaps)


def _corrected(
    visits: list[Visit], corrections: tuple[Correction, ...], maze: Maze
) -> tuple[list[Visit], list[Correction]]:
    """Also the corrections that still apply. New places share the time evenly."""
    applied = []
    for each in corrections:
        at = {visit.time: index for index, visit in enumerate(visits)}
        if at.get(each.began, len(visits)) >= at.get(each.ended, -1) or not set(each.places) <= maze.exits.keys():
            continue
        old = visits[at[each.began] : at[each.ended] + 1]
        times = [visit.time for visit in old]
        times = (
            times if len(old) == len(each.places) else np.linspace(each.began, each.ended, len(each.places)).tolist()
        )
        paid = {(visit.place, visit.time): visit.reward for visit in old}
        new = [Visit(place, paid.get((place, time), 0.0), time) for place, time in zip(each.places, times, strict=True)]
        spliced = [*visits[: at[each.began]], *new, *visits[at[each.ended] + 1 :]]
        visits = [next(same) for _, same in groupby(spliced, lambda visit: visit.place)]
        applied.append(each)
    return visits, applied
