"""Guesses at what a table's columns hold. None is used until the user confirms it."""

import re
from itertools import pairwise

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.records.cells import YES_OR_NO
from dsl_core.records.guessing_labels import OMITTED, REWARD_WORDS
from dsl_core.records.survey import Column, Survey
from dsl_core.records.times import LONGEST_TYPICAL_LEG, seconds_cell
from dsl_core.records.vocabulary import OURS, TIMES, WORDS, Role, Unit, unit_in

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
    is_place_open, is_headless = not taken & {"place", "path", "node"}, not has_header
    is_names = numbers is None and labels and not min(labels)[0].isdigit()
    is_varied = numbers is not None and len(set(column.cells)) > len(column.cells) / 2
    likely: dict[Role, object] = {
        "subject": is_headless and is_names and changes < 0.2,
        "session": is_headless and len(labels) > 1 and changes < 0.25 and (steps >= 0).all(),
        "reward": len(labels) == 2 and labels <= {"0", "1", *YES_OR_NO, *REWARD_WORDS["0"], *REWARD_WORDS["1"]},
        "trial": len(steps) > 2 and (steps == 1).mean() > 0.8,
        "time_s": len(steps) > 2 and (steps > 0).mean() > 0.8 and not taken & set(TIMES),
        "start": "place" not in taken and labels and labels <= {"lf", "rf"},
        "path": not taken & {"place", "node"} and "good" in labels,
        "place": is_place_open and 1 < len(labels) <= MOST_ARMS + 1 and changes > 0.5,
        "duration_s": is_headless and is_varied and "path" in taken,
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
