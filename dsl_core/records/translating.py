"""A lab's table, put into our columns and labels by a mapping."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

from dsl_core.errors import InputError
from dsl_core.names import spelled, tidy
from dsl_core.records.cells import label_of
from dsl_core.records.mapping import LEAVE_OUT, Mapping
from dsl_core.records.naming import named_by
from dsl_core.records.table import NeedsMappingError, Table
from dsl_core.records.vocabulary import OURS, PER_SECOND, TIMES, TRIAL_COLUMNS, unit_in

Notes = dict[str | None, list[str]]  # for an animal's name in lower case, or None for every animal


def is_for(mapping: Mapping, table: Table) -> bool:
    """Whether the table has the layout that the mapping describes."""
    needed = {tidy(name) for name, role in mapping.columns.items() if role in OURS}
    width = None if table.has_header else len(table.columns)
    is_about_tables = bool(mapping.columns or mapping.labels or mapping.reward_by_rule)
    return is_about_tables and mapping.headerless == width and needed <= table.columns.keys()


def translated(table: Table, mapping: Mapping) -> tuple[Table, Notes]:
    roles = {tidy(name): role for name, role in mapping.columns.items()}
    ours = _renamed(table, mapping)
    notes: Notes = {None: _from_name(ours, mapping)}
    unused = [
        table.headings[name]
        for name in table.columns
        if roles.get(name, "trait" if table.has_header else "unused") == "unused"
    ]
    notes[None] += [f"Columns not used: {', '.join(unused)[:300]}."] * bool(unused)
    if not table.has_header and table.rows[0] > 1:
        notes[None].append(f"The rows above row {table.rows[0]} were taken for a title.")
    if mapping.reward_by_rule and "reward" not in ours.columns:
        ours.columns["reward"] = ["0"] * len(table.rows)
    for role, labels in mapping.labels.items():
        if role in ours.columns:
            meaning = {label_of(theirs): label for theirs, label in labels.items()}
            cells = {cell: meaning.get(label_of(cell), cell) for cell in set(ours.columns[role])}
            ours.columns[role] = [cells[cell] for cell in ours.columns[role]]
    return _without_omitted(ours, mapping, notes), notes


def _renamed(table: Table, mapping: Mapping) -> Table:
    roles = {tidy(name): role for name, role in mapping.columns.items()}
    headings: dict[str, str] = {role: name for name, role in roles.items() if role in OURS}
    columns: dict[str, Sequence[str]] = {
        name: cells
        for name, cells in table.columns.items()
        if (name not in roles and table.has_header)
        or (roles.get(name) == "trait" and name not in (*OURS, *TRIAL_COLUMNS))
    }
    columns |= {role: table.columns[name] for role, name in headings.items()}
    stated = {role: unit_in(name) for role, name in headings.items() if role in TIMES}
    are_mixed = len(set(stated.values())) > 1  # then one unit cannot serve, and those that name their own keep it
    per_second = {role: PER_SECOND[(are_mixed and unit) or mapping.time_unit or "s"] for role, unit in stated.items()}
    shown = table.headings | {role: table.headings[name] for role, name in headings.items()}
    return replace(table, columns=columns, problems=list(table.problems), headings=shown, per_second=per_second)


def _from_name(table: Table, mapping: Mapping) -> list[str]:
    """Add the columns that the file's name stands for."""
    if {"subject", "session"} <= table.columns.keys():
        return []
    try:
        named = named_by(mapping.file_name, table.name)
    except InputError as error:
        raise NeedsMappingError(f"{table.file}: {error}") from None
    is_one_session = "session" not in table.columns and "session" not in named
    for role, name in ({"session": "1"} | named).items():
        table.columns.setdefault(role, [name] * len(table.rows))
    return ["The file names no sessions, so it was read as one."] * is_one_session


def _without_omitted(table: Table, mapping: Mapping, notes: Notes) -> Table:
    marked = [
        table.columns[role]
        for role, labels in mapping.labels.items()
        if LEAVE_OUT in labels.values() and role in table.columns
    ]
    if not marked:
        return table
    keep = [LEAVE_OUT not in cells for cells in zip(*marked, strict=True)]
    if not any(keep):
        raise InputError(f"{table.file}: the mapping leaves out every row.")
    subjects = table.columns.get("subject")
    owners = [spelled(each).casefold() for each in subjects] if subjects else [None] * len(keep)
    remaining = set(compress(owners, keep))
    for owner, count in Counter(owner for owner, kept in zip(owners, keep, strict=True) if not kept).items():
        whose = "" if owner in remaining else f" of '{owner}', which has no others,"
        notes.setdefault(None if whose else owner, []).append(f"Rows{whose} left out as omitted trials: {count:,}.")
    columns: dict[str, Sequence[str]] = {name: list(compress(cells, keep)) for name, cells in table.columns.items()}
    return replace(table, columns=columns, rows=list(compress(table.rows, keep)))
