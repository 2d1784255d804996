"""A fit's animals, put in groups and compared."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.groups import MAX_GROUPS, Comparison, Measures, compare, members_of
from dsl_core.analysis.measures import measures_of
from dsl_core.analysis.results import Result
from dsl_core.errors import InputError, suggest
from dsl_core.records.record import Record
from dsl_core.records.sheet import Sheet, traits_of

EVERYONE = "all animals"


Kind = TypeVar("Kind", Result, Curiosity)


class Cohort(NamedTuple, Generic[Kind]):
    records: list[Record]  # of the animals that have a result
    results: list[Kind]
    columns: list[str]  # those that make groups
    by: str
    members: dict[str, list[int]]
    left_out: dict[str, int]  # why: how many
    measures: Measures
    comparisons: list[Comparison] | None  # None while they are held back for animals still to come


def compare_groups(
    records: Sequence[Record], results: Sequence[Kind | None], by: str | None = None, sheet: Sheet | None = None
) -> Cohort[Kind]:
    """`by` names a column of the animals' files or of the sheet. By default it is the first that makes groups."""
    kept = [record for record, result in zip(records, results, strict=True) if result]
    fitted = [result for result in results if result]
    traits = traits_of(kept, sheet or {})
    first = next(iter((sheet or {}).values()), {})
    columns = [
        name for name, labels in traits.items() if 1 < len({each.casefold() for each in labels if each}) <= MAX_GROUPS
    ]
    columns.sort(key=lambda name: (name not in first, name not in ("group", "cohort")))
    by = by or next(iter(columns), EVERYONE)
    if by != EVERYONE and not any(traits.get(by, ())):
        raise InputError(f"No column '{by}' describes these animals. {suggest(by, traits) if traits else ''}")
    labels = traits.get(by, [EVERYONE] * len(kept))
    members = members_of(labels)
    left_out = {
        "Not fitted": len(records) - len(kept),
        f"Left out for having no {by}": labels.count(None),
        "In the sheet but not in the data": len((sheet or {}).keys() - {each.subject.casefold() for each in records}),
    }
    measures = measures_of(kept, fitted, members)
    return Cohort(kept, fitted, columns, by, members, left_out, measures, compare(measures))
