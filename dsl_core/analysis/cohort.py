"""What the animals of a fit are compared on."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.curiosity.wording import measures as curiosity_measures
from dsl_core.analysis.groups import MAX_GROUPS, Comparison, Measures, compare, members_of
from dsl_core.analysis.results import Result
from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError, suggest
from dsl_core.records.record import Record
from dsl_core.records.sheet import Sheet, traits_of

REWARD_RATE = "Reward rate"
EVERYONE = "all animals"


Outcome = TypeVar("Outcome", Result, Curiosity)


class Cohort(NamedTuple, Generic[Outcome]):
    records: list[Record]  # of the animals that have a result
    results: list[Outcome]
    columns: list[str]  # those that make groups
    by: str
    members: dict[str, list[int]]
    left_out: dict[str, int]  # why: how many
    measures: Measures
    comparisons: list[Comparison]


def compare_groups(
    records: Sequence[Record], results: Sequence[Outcome | None], by: str | None = None, sheet: Sheet | None = None
) -> Cohort[Outcome]:
    """`by` names a column of the animals' files or of the sheet. By default it is the first that makes groups."""
    kept, fitted = (
        [each for each, result in zip(records, results, strict=True) if result],
        [each for each in results if each],
    )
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


class Onset(NamedTuple):
    time: int  # the position, from 1, of the lasting switch; or of the last session, if none was seen
    happened: bool


def onset_of(result: Result) -> Onset:
    """A switch that the test does not support is no switch. Where it has not been tested, the timeline's counts."""
    switch = result.lead.lasting_switch
    if switch is None or result.switch_supported is False:
        return Onset(len(result.sessions), False)
    return Onset(result.sessions.index(switch.session) + 1, True)


def not_yet_switched(onsets: Sequence[Onset], horizon: int) -> FloatArray:
    """Kaplan and Meier's estimate of the share that has not switched by session 1, 2 and so on."""
    times, happened = np.array(onsets).T
    sessions = np.arange(1, horizon + 1)[:, None]
    return np.cumprod(1 - ((times == sessions) * happened).sum(axis=1) / (times >= sessions).sum(axis=1).clip(1))


def sessions_before_switch(onsets: Sequence[Onset], horizon: int) -> list[float]:
    """Jackknife pseudo-values of the restricted mean. They give a censored animal a value too, so none is dropped."""
    whole = not_yet_switched(onsets, horizon).sum()
    if len(onsets) == 1:
        return [whole]
    without = [not_yet_switched([*onsets[:at], *onsets[at + 1 :]], horizon).sum() for at in range(len(onsets))]
    return [len(onsets) * whole - (len(onsets) - 1) * each for each in without]


def measures_of(
    records: Sequence[Record], outcomes: Sequence[Result | Curiosity], members: dict[str, list[int]]
) -> Measures:
    pairs = zip(records, outcomes, strict=True)
    by_animal = [
        _measures(record, each) if isinstance(each, Result) else curiosity_measures(each) for record, each in pairs
    ]
    names = dict.fromkeys(name for each in by_animal for name in each)
    measures = {
        name: {group: [by_animal[at][name] for at in own if name in by_animal[at]] for group, own in members.items()}
        for name in names
    }
    if not (results := [each for each in outcomes if isinstance(each, Result)]):
        return measures
    unit = results[0].unit
    onsets = {group: [onset_of(results[at]) for at in own] for group, own in members.items()}
    horizon = min(max(len(results[at].sessions) for at in own) for own in members.values())
    waits = {group: sessions_before_switch(own, horizon) for group, own in onsets.items()}
    return {
        REWARD_RATE: measures[REWARD_RATE],
        f"{unit.capitalize()}s before a lasting switch, of {horizon}": waits,
    } | measures


def _measures(record: Record, result: Result) -> dict[str, float]:
    fit = result.lead
    shares = dict(zip(result.structures, np.mean(fit.posterior, axis=0).tolist(), strict=True))
    maps = list(fit.map_posterior)
    shares |= {
        f"the {name} map": float(np.mean(fit.map_posterior[name])) for name in (maps[1:] if len(maps) < 3 else maps)
    }
    return (
        {REWARD_RATE: record.reward_rate}
        | {f"Share of {result.unit}s with {name}": share for name, share in shares.items()}
        | {
            f"{owner} {name}": value
            for owner in result.structures
            for name, value in (fit.parameters[owner] or {}).items()
        }
    )
