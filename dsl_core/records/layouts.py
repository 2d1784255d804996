"""A table's animals, by whichever layout its columns show."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from dsl_core.mazes.catalogue import BUILT_IN, builtin_maze
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.mazes.maze import Maze
from dsl_core.names import tidy
from dsl_core.records import node_log, path_table, visit_log
from dsl_core.records.judging import agreement, paid_by_rule
from dsl_core.records.mapping import Mapping
from dsl_core.records.record import Record
from dsl_core.records.table import NeedsMappingError, Table
from dsl_core.records.translating import is_for, translated
from dsl_core.records.vocabulary import OURS, WORDS

LEAST_AGREEMENT = 0.8


class WhichMazeError(NeedsMappingError):
    """The file does not say for certain which maze it is from."""


def records_in(table: Table, maze: Maze | None, mapping: Mapping | None) -> list[Record]:
    """A table that the mapping does not describe is read as one of ours."""
    if mapping and is_for(mapping, table):
        return _mapped(table, maze, mapping)
    try:
        if not table.has_header:
            raise NeedsMappingError(
                f"{table.file} has no header row. "
                f"Say which column is which in a mapping, or name them: {', '.join(OURS)}."
            )
        _refuse_misnamed_subjects(table)
        return _read_layout(replace(table, problems=list(table.problems)), maze)
    except NeedsMappingError as error:
        if not (mapping and mapping.columns):
            raise
        needed = ", ".join(name for name, role in mapping.columns.items() if role in OURS)
        made_for = f"{mapping.headerless} columns without a header" if mapping.headerless else f"the columns {needed}"
        raise NeedsMappingError(f"{table.file} does not fit the mapping, which is for {made_for}.\n{error}") from None


def _mapped(table: Table, maze: Maze | None, mapping: Mapping) -> list[Record]:
    ours, notes = translated(table, mapping)
    if mapping.reward_by_rule and "reward" not in table.columns.keys() - set(map(tidy, mapping.columns)):
        records = list(map(paid_by_rule, _read_layout(ours, maze)))
    else:
        records = [_checked(each) if mapping.labels else each for each in _read_layout(ours, maze)]
    return [
        replace(each, notes=(*each.notes, *notes[None], *notes.get(each.subject.casefold(), ()))) for each in records
    ]


def _refuse_misnamed_subjects(table: Table) -> None:
    """Several animals under another heading would be read as one."""
    if "subject" in table.columns:
        return
    for column, cells in table.columns.items():
        is_a_name = column in WORDS["subject"] or column.startswith(("subj", "anim", "rat_", "ratid", "mouse"))
        if column not in OURS and 1 < len(set(cells)) < len(cells) and (is_a_name or _restarts_sessions(table, cells)):
            raise NeedsMappingError(
                f"{table.file}: the column '{column}' may name several animals. "
                "Call it subject, or say so in a mapping."
            )


def _restarts_sessions(table: Table, cells: Sequence[str]) -> bool:
    """Whether each of the column's values fills one block of rows, while the sessions come round again."""

    def is_in_blocks(values: Sequence[str]) -> bool:
        return sum(1 for _ in groupby(values)) == len(set(values))

    return is_in_blocks(cells) and not is_in_blocks(table.columns.get("session", ()))


def _checked(record: Record) -> Record:
    if is_labyrinth(record.maze) or (share := agreement(record)) >= LEAST_AGREEMENT:
        return record
    note = (
        f"Only {share:.0%} of its rewards follow this maze's rule. Check that each label was given its right meaning."
    )
    return replace(record, notes=(note, *record.notes))


def _recognise(table: Table) -> Maze:
    """Only the T-maze's names are its own. Arms named left or arm3 could belong to many tasks."""
    places = {tidy(cell) for cell in set(table.columns.get("place", ())) if "path" not in table.columns}
    if not places or places >= {"lf", "rf"}:
        return builtin_maze("t-maze")
    likely = [name for name in BUILT_IN if places <= set(map(tidy, builtin_maze(name).exits))]
    fitting = f" Its places fit: {', '.join(likely)}." if likely else ""
    raise WhichMazeError(
        f"{table.file} does not say which maze it is from. Choose one (on the command line, --maze).{fitting}"
    )


def _read_layout(table: Table, maze: Maze | None) -> list[Record]:
    if is_labyrinth(maze) if maze else "node" in table.columns:
        return node_log.read_node_log(table, maze or builtin_maze("labyrinth"))
    is_visit_log = "path" not in table.columns and ("place" in table.columns or "start" not in table.columns)
    if is_visit_log:
        table.require(visit_log.REQUIRED, f"A visit log has: {', '.join(visit_log.COLUMNS)}.")
    return (visit_log.read_visit_log if is_visit_log else path_table.read_path_table)(table, maze or _recognise(table))
