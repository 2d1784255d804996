"""Guesses at what a file's labels and zones mean, and so at its maze. None is used until the user confirms it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches

from dsl_core.mazes.catalogue import BUILT_IN, builtin_maze
from dsl_core.mazes.maze import Maze
from dsl_core.names import tidy
from dsl_core.records.cells import MISSING, yes_or_no
from dsl_core.records.judging import outcome_names
from dsl_core.records.mapping import LEAVE_OUT
from dsl_core.records.parts import natural_order
from dsl_core.records.survey import Survey
from dsl_core.records.vocabulary import Role

OMITTED = {*MISSING, "omit", "omitted", "omission", "timeout", "time out", "aborted", "no response", "skipped"}
REWARD_WORDS = {
    "1": {"correct", "rewarded", "reward", "hit", "success", "win", "+"},
    "0": {"incorrect", "unrewarded", "no reward", "wrong", "error", "miss", "fail", "-", "none"},
}
SIDES = {"l": "LF", "left": "LF", "left_feeder": "LF", "r": "RF", "right": "RF", "right_feeder": "RF"}


def meanings_for(role: str, maze: Maze) -> Sequence[str]:
    """What a label in a column of that role can stand for."""
    return {"place": tuple(maze.exits), "start": maze.sites, "path": outcome_names(maze), "reward": ("1", "0")}[role]


def is_ours(label: str, role: str, maze: Maze) -> bool:
    if role != "reward":
        return tidy(label) in map(tidy, meanings_for(role, maze))
    with suppress(ValueError):
        return yes_or_no(label) in (0, 1)
    return False


def guess_labels(labels: Iterable[str], role: str, maze: Maze) -> dict[str, str | None]:
    """Numbers, if there is one for each reward site, are taken to count the sites in order."""
    ordered = sorted(labels, key=natural_order)
    guesses = {label: _meaning(label, role, meanings_for(role, maze)) for label in ordered}
    numbers = [label for label in ordered if label.isdecimal() and guesses[label] is None]
    if role in ("place", "start") and len(numbers) == len(maze.sites):
        guesses |= dict(zip(numbers, maze.sites, strict=True))
    return guesses


def _meaning(label: str, role: str, meanings: Sequence[str]) -> str | None:
    if role == "reward":
        with suppress(ValueError):
            return str(int(yes_or_no(label)))
        return next(
            (value for value, words in REWARD_WORDS.items() if label in words), LEAVE_OUT if label in OMITTED else None
        )
    known, word = {tidy(name): name for name in meanings}, tidy(label)
    if word in known:
        return known[word]
    if label in OMITTED:
        return LEAVE_OUT
    if SIDES.get(word) in meanings:
        return SIDES[word]
    alike = [name for name in known if word and (name.startswith(word) or re.sub(r"\D", "", name) == word)]
    alike = alike if len(alike) == 1 else get_close_matches(word, known, n=1, cutoff=0.7)
    return known[alike[0]] if alike else None


def guess_maze(survey: Survey, roles: dict[str, Role]) -> str:
    """The built-in maze whose places best match the labels."""
    if "node" in roles.values():
        return "labyrinth"
    column = next((survey.columns[name] for name, role in roles.items() if role == "place"), None)
    if column is None or "path" in roles.values():
        return "t-maze"
    labels = set(column.labels or ()) - OMITTED

    def merit(name: str) -> tuple[int, int, int]:
        maze = builtin_maze(name)
        exact, near = sum(is_ours(each, "place", maze) for each in labels), guess_labels(labels, "place", maze).values()
        return len(set(near) - {None}), exact, -abs(len(maze.sites) - len(labels))

    return max((name for name in BUILT_IN if name != "labyrinth"), key=merit)


def guess_zone(flag: str, maze: Maze) -> str | None:
    """The place that a zone column is named after, as in "In zone(left arm / center-point)" or "In left"."""
    name = re.sub(r"^\W*(in zone|in|zone)\b|/.*", "", flag.casefold().replace("_", " "))
    words = tidy(name).replace("center", "centre")
    bare = re.sub(r"_(arm|zone|well|feeder)$", "", words)
    known = {tidy(place).replace("center", "centre"): place for place in maze.exits}
    return known.get(words) or known.get(bare) or known.get(words.replace("_", ""))


def guess_zoned_maze(flags: Sequence[str]) -> str:
    """The built-in maze with the most places among the zone columns."""
    mazes = (name for name in BUILT_IN if name != "labyrinth")
    return max(mazes, key=lambda name: len({guess_zone(flag, builtin_maze(name)) for flag in flags} - {None}))
