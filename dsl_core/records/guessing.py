"""Best guesses for the mapping step. None of them is used until the user confirms it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import pairwise

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.mazes.catalogue import BUILT_IN, builtin_maze
from dsl_core.mazes.maze import Maze
from dsl_core.names import tidy
from dsl_core.records.cells import MISSING, YES_OR_NO, yes_or_no
from dsl_core.records.mapping import LEAVE_OUT
from dsl_core.records.parts import natural_order
from dsl_core.records.survey import Column, Survey
from dsl_core.records.times import LONGEST_TYPICAL_LEG, seconds_cell
from dsl_core.records.vocabulary import OURS, TIMES, WORDS, Role, Unit, unit_in

OMITTED = {*MISSING, "omit", "omitted", "omission", "timeout", "time out", "aborted", "no response", "skipped"}
REWARD_WORDS = {
    "1": {"correct", "rewarded", "reward", "hit", "success", "win", "+"},
    "0": {"incorrect", "unrewarded", "no reward", "wrong", "error", "miss", "fail", "-", "none"},
}
SIDES = {"l": "LF", "left": "LF", "left_feeder": "LF", "r": "RF", "right": "RF", "right_feeder": "RF"}
MOST_ARMS = 12


def guess_roles(survey: Survey) -> dict[str, Role]:
    """By each column's name, and then by what it holds."""
    roles: dict[str, Role] = {name: role for name in survey.columns for role in OURS if name == role}
    for is_exact in (True, False):
        for name, column in survey.columns.items():
            if name not in roles and (role := _by_name(name, column, is_exact)) and role not in roles.values():
                roles[name] = role
    for name, column in survey.columns.items():
        if name not in roles and (role := _by_content(column, set(roles.values()), survey.has_header)):
            roles[name] = role
    rest: Role = "trait" if survey.has_header else "unused"
    return _consistent({name: roles.get(name, rest) for name in survey.columns})


def _by_name(name: str, column: Column, is_exact: bool) -> Role | None:
    """A word of time counts first, so that start_time is not taken for the start."""
    stem = re.sub(r"_?(id|no|nr|num|number|name|type)$", "", name) or name
    if is_exact:
        found = [role for role, words in WORDS.items() if name in words or stem in words]
    else:
        found = [
            role
            for role, words in WORDS.items()
            if any(f"_{each}_" in f"_{name}_" for each in set(words) - {"id", "name"})
        ]
    timed = [role for role in found[::-1] if role in TIMES and _numbers(column) is not None]
    return next(iter(timed + [role for role in found if role not in TIMES and role not in ("goal", "bout")]), None)


def _by_content(column: Column, taken: set[Role], has_header: bool) -> Role | None:
    labels, numbers = set(column.labels or ()) - OMITTED, _numbers(column)
    steps = np.diff(numbers) if numbers is not None else np.zeros(0)
    changes = sum(before != after for before, after in pairwise(column.cells)) / max(len(column.cells) - 1, 1)
    is_place_open = not taken & {"place", "path", "node"}
    likely: dict[Role, object] = {
        "subject": not has_header
        and numbers is None
        and changes < 0.2
        and labels
        and not re.search(r"^\d", min(labels)),
        "session": len(labels) > 1 and changes < 0.25 and (numbers is None or (steps >= 0).all()) and not has_header,
        "reward": len(labels) == 2 and labels <= {"0", "1", *YES_OR_NO, *REWARD_WORDS["0"], *REWARD_WORDS["1"]},
        "trial": len(steps) > 2 and (steps == 1).mean() > 0.8,
        "time_s": len(steps) > 2 and (steps > 0).mean() > 0.8 and not taken & set(TIMES),
        "start": "place" not in taken and labels and labels <= {"lf", "rf"},
        "path": not taken & {"place", "node"} and "good" in labels,
        "place": is_place_open and 1 < len(labels) <= MOST_ARMS + 1 and changes > 0.5,
        "duration_s": "path" in taken
        and numbers is not None
        and len(set(column.cells)) > len(column.cells) / 2
        and not has_header,
    }
    return next((role for role, fits in likely.items() if fits and role not in taken), None)


def _consistent(roles: dict[str, Role]) -> dict[str, Role]:
    """In a table of paths, a lone time is the path's duration."""
    found = set(roles.values())
    swaps: dict[Role, Role] = {}
    if "path" in found and not found & {"duration_s", "leg1_s"}:
        swaps = {"time_s": "duration_s"}
    elif not found & {"path", "place"}:
        swaps = {"start": "place"}
    return {name: swaps.get(role, role) for name, role in roles.items()}


def _numbers(column: Column) -> FloatArray | None:
    try:
        numbers = np.array([seconds_cell(cell.strip()) for cell in column.cells])
    except ValueError:
        return None
    return numbers[~np.isnan(numbers)] if not np.isnan(numbers).all() else None


def guess_unit(survey: Survey, roles: dict[str, Role]) -> Unit | None:
    """From the size of the times, or from their column's name."""
    for name, role in sorted(roles.items(), key=lambda each: each[1] == "time_s"):
        if role in TIMES and (numbers := _numbers(survey.columns[name])) is not None:
            lasted = np.abs(np.diff(numbers)) if role == "time_s" else numbers
            is_long = len(lasted) > 0 and np.median(lasted) > LONGEST_TYPICAL_LEG
            return (name not in TIMES and unit_in(name)) or ("ms" if is_long else "s")
    return None


def meanings_for(role: str, maze: Maze) -> Sequence[str]:
    """What a label in a column of that role can stand for."""
    return {
        "place": tuple(maze.exits),
        "start": maze.sites,
        "path": (*maze.task.outcomes, "other"),
        "reward": ("1", "0"),
    }[role]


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
    words = tidy(re.sub(r"^\W*(in zone|in|zone)\b|/.*", "", flag.casefold().replace("_", " "))).replace(
        "center", "centre"
    )
    bare = re.sub(r"_(arm|zone|well|feeder)$", "", words)
    known = {tidy(place).replace("center", "centre"): place for place in maze.exits}
    return known.get(words) or known.get(bare) or known.get(words.replace("_", ""))


def guess_zoned_maze(flags: Sequence[str]) -> str:
    """The built-in maze with the most places among the zone columns."""
    mazes = (name for name in BUILT_IN if name != "labyrinth")
    return max(mazes, key=lambda name: len({guess_zone(flag, builtin_maze(name)) for flag in flags} - {None}))
