"""Jobs that run a method on each animal of a dataset."""

from abc import abstractmethod
from collections.abc import Collection
from typing import ClassVar, Generic, Literal

from pydantic import Field

from dsl_core.analysis.checks import TIMELINES
from dsl_core.analysis.curiosity.fitting import CURIOSITY
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.simulation import Design
from dsl_core.analysis.method import Method, Options, Outcome
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.studies import Study
from dsl_core.errors import InputError
from dsl_core.learning.blocks import in_blocks
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.records.sessions import MAX_ANIMALS
from dsl_core.values import Value
from dsl_core.wording.phrases import counted
from dsl_core.workspace.datasets import SIMULATED
from dsl_core.workspace.jobs import NOTHING
from dsl_core.workspace.kinds.base import Request, Task
from dsl_core.workspace.store import Store

SIMULATE = "simulate"


class AnimalsRequest(Request, Generic[Options, Outcome]):
    travels = True
    called: ClassVar[str]
    dataset: str
    animals: int = Field(ge=1, le=MAX_ANIMALS)
    settings: Options
    simulation: Study | Design | None = None  # makes the dataset first

    @property
    @abstractmethod
    def method(self) -> Method[Options, Outcome]: ...

    @property
    def summary(self) -> str:
        return f"{self.called} of {counted(self.animals, 'simulated animal' if self.simulation else 'animal')}"

    def tasks(self) -> list[Task]:
        """Every animal's fit, then all of the first animal's checks, then each check for the rest."""
        method, animals = self.method, range(self.animals)
        first = [Task(SIMULATE, 0, "simulating")] if self.simulation else []
        fits = [Task(method.name, each, method.doing, 0 if first else NOTHING) for each in animals]
        checks = [
            Task(name, each, method.checks[name].doing, len(first) + each, method.checks[name].cost)
            for name in method.wanted(self.settings)
            for each in animals
        ]
        return first + fits + sorted(checks, key=lambda task: task.animal > 0)

    def record(self, store: Store, animal: int) -> Record:
        return store.datasets.records(self.dataset)[animal]

    def result(self, store: Store, job_id: str, animal: int, checks: Collection[str] | None = None) -> Outcome | None:
        """With all the checks that have finished, or only those named. None until the animal has been fitted."""
        outcome = store.output(job_id, self.method.name, animal, self.method.returns)
        for name in self.method.checks if checks is None else checks:
            if outcome and (check := store.output(job_id, name, animal, self.method.checks[name].returns)):
                outcome = outcome.with_check(name, check)
        return outcome

    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Value | None:
        if self.simulation and task.step == SIMULATE:
            store.datasets.add(self.dataset, self.title, self.simulation.records(), [SIMULATED] * self.animals)
            return None
        method, record = self.method, self.record(store, task.animal)
        if task.step == method.name:
            return method.fit(record, self.settings, progress)
        if (fitted := self.result(store, job_id, task.animal, ())) is None:
            raise InputError(f"The stored file {job_id}/{method.name}-{task.animal}.json is missing.")
        return method.checks[task.step].run(record, self.settings, fitted, progress)


class FitRequest(AnimalsRequest[Settings, Result]):
    page, called = "result", "Fit"
    kind: Literal["fit"] = "fit"
    simulation: Study | None = None

    @property
    def method(self) -> Method[Settings, Result]:
        return TIMELINES

    @property
    def summary(self) -> str:
        return super().summary + (", timelines only" if self.settings.timeline_only else "")

    def record(self, store: Store, animal: int) -> Record:
        """As this fit sees it: cut into blocks, if its settings say so."""
        return in_blocks(super().record(store, animal), self.settings.block_episodes)


class CuriosityRequest(AnimalsRequest[CuriositySettings, Curiosity]):
    page, called = "curiosity", "Curiosity fit"
    kind: Literal["curiosity"] = "curiosity"
    simulation: Design | None = None

    @property
    def method(self) -> Method[CuriositySettings, Curiosity]:
        return CURIOSITY
