"""One animal from several files, each with some of its sessions."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from dsl_core.errors import InputError
from dsl_core.records.record import ROW_FIELDS, UNTIMED, Record
from dsl_core.records.session_names import in_order
from dsl_core.records.sessions import MAX_SESSIONS
from dsl_core.records.times import doubt_about_unit


class Piece(NamedTuple):
    file: str
    record: Record


def check_joinable(pieces: list[Piece], new: Piece) -> None:
    """Two files with one session, or with two groups, are two animals of one name or one recording twice."""
    record, sessions = new.record, {str(each).casefold() for each in new.record.sessions}
    for file, had in pieces:
        clashes = [f"both have session {each}" for each in had.sessions if str(each).casefold() in sessions]
        clashes += [
            f"they differ in {name}"
            for name in ("group", "sex", "genotype", "cohort", "strain")
            if len({each.traits[name].casefold() for each in (had, record) if name in each.traits}) > 1
        ]
        clashes += ["only one has times"] * ((UNTIMED in had.notes) != (UNTIMED in record.notes))
        clashes += ["one has a row for each visit, and one for each path"] * (
            bool(had.opening_rewards) != bool(record.opening_rewards)
        )
        if clashes:
            raise InputError(
                f"{new.file}: the animal '{record.subject}' is also in another file, {file}, and {clashes[0]}. "
                "Give two animals two names, and each session one file."
            )
    if sum(len(each.record.sessions) for each in (*pieces, new)) > MAX_SESSIONS:
        raise InputError(f"{new.file} would take {record.subject} past the limit of {MAX_SESSIONS:,} sessions.")


def joined(pieces: list[Piece]) -> Piece:
    if len(pieces) == 1:
        return pieces[0]
    records = [piece.record for piece in pieces]
    spans = {
        name: (record, at, slice(*span))
        for record in records
        for at, (name, span) in enumerate(zip(record.sessions, pairwise(record.bounds), strict=True))
    }
    files = f"{pieces[0].file} and {len(pieces) - 1} more"
    try:
        ordered = {name: spans[name] for name in in_order(list(spans))}
    except InputError as error:
        raise InputError(f"{files}: {error}") from None
    parts = ordered.values()
    columns: dict[str, Any] = {
        field: np.concatenate([getattr(each, field)[rows] for each, _, rows in parts]) for field in ROW_FIELDS
    }
    record = replace(
        records[0],
        sessions=tuple(ordered),
        bounds=np.cumsum([0, *(rows.stop - rows.start for _, _, rows in parts)]),
        opening_rewards=tuple(each.opening_rewards[at] for each, at, _ in parts if each.opening_rewards),
        traits={
            name: value
            for name, value in records[0].traits.items()
            if all(each.traits.get(name, value) == value for each in records)
        },
        notes=(
            f"Joined from {len(pieces)} files, in this order of sessions: {', '.join(map(str, ordered))}.",
            *_notes(pieces),
        ),
        **columns,
    )
    if doubt := doubt_about_unit(record.seconds, record.bounds):
        raise InputError(f"{files}: {record.subject}'s {doubt}")
    return Piece(files, record)


def _notes(pieces: list[Piece]) -> list[str]:
    """A note that every file has stands once. The others, and any that count something, name their file."""
    common = [
        note for note in pieces[0].record.notes
        if all(note in piece.record.notes for piece in pieces) and not note.rstrip(".")[-1].isdigit()
    ]  # fmt: skip
    own = {file: [note for note in record.notes if note not in common] for file, record in pieces}
    return common + [f"In {file}: {' '.join(notes)}" for file, notes in own.items() if notes]
