"""A method fits one animal, and then checks that fit in steps that can each run on their own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, Self, TypeVar

import numpy as np

from dsl_core.progress import Progress, stretch_of
from dsl_core.records.record import Record
from dsl_core.values import Value


class Fitted(Value):
    """One animal's result. It has a field for each check, which is None until that check has run."""

    subject: str

    def with_check(self, name: str, check: Value) -> Self:
        return self.model_copy(update={name: check})


Options = TypeVar("Options", bound=Value)
Outcome = TypeVar("Outcome", bound=Fitted)


@dataclass(frozen=True)
class Check(Generic[Options, Outcome]):
    run: Callable[[Record, Options, Outcome, Progress], Value]
    returns: type[Value]
    doing: str  # for a progress line
    cost: float  # roughly, in units of the fit's time


@dataclass(frozen=True)
class Method(Generic[Options, Outcome]):
    name: str  # of its first step
    fit: Callable[[Record, Options, Progress], Outcome]
    returns: type[Outcome]
    doing: str
    checks: Mapping[str, Check[Options, Outcome]]  # by the field of the outcome that each fills
    wanted: Callable[[Options], list[str]]  # the checks that some settings ask for

    def run(self, record: Record, settings: Options, progress: Progress) -> Outcome:
        names = self.wanted(settings)
        edges = np.cumsum([0, 1, *(self.checks[name].cost for name in names)])
        parts = [stretch_of(progress, *pair) for pair in pairwise(edges / edges[-1])]
        outcome = self.fit(record, settings, parts[0])
        for name, part in zip(names, parts[1:], strict=True):
            outcome = outcome.with_check(name, self.checks[name].run(record, settings, outcome, part))
        return outcome
