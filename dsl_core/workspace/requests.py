"""The kinds of job. Each splits into tasks, and each task is a pure, seeded function from stored inputs to a value."""

from typing import Annotated, Literal, NamedTuple

from pydantic import Field, RootModel

from dsl_core.analysis.checks import CHECKS, checks_for
from dsl_core.analysis.recovery import Study
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.wording import counted
from dsl_core.values import Value
from dsl_core.workspace.queue import NOTHING


class Task(NamedTuple):
    step: str  # "simulate", "timeline", "trial", or the name of a check
    animal: int
    needs: int = NOTHING  # index of the task that must finish first

    @property
    def doing(self) -> str:
        if self.step in CHECKS:
            return CHECKS[self.step].doing
        return {"simulate": "simulating", "timeline": "fitting the timeline", "trial": "simulating and fitting"}[
            self.step
        ]


class FitRequest(Value):
    kind: Literal["fit"] = "fit"
    title: str
    dataset: str
    animals: int
    settings: Settings
    simulation: Study | None = None  # makes the dataset first

    @property
    def summary(self) -> str:
        return f"Fit of {counted(self.animals, 'simulated animal' if self.simulation else 'animal')}"

    def tasks(self) -> list[Task]:
        """Every timeline comes before any check."""
        first = [Task("simulate", 0)] if self.simulation else []
        timelines = [Task("timeline", animal, 0 if first else NOTHING) for animal in range(self.animals)]
        names = checks_for(self.settings)
        checks = [Task(name, animal, len(first) + animal) for animal in range(self.animals) for name in names]
        return first + timelines + sorted(checks, key=lambda task: task.animal > 0 and task.step != "switch")


class RecoveryRequest(Value):
    kind: Literal["recovery"] = "recovery"
    title: str
    study: Study

    @property
    def summary(self) -> str:
        return f"Recovery study of {counted(self.study.size, 'simulated animal')}"

    def tasks(self) -> list[Task]:
        return [Task("trial", animal) for animal in range(self.study.size)]


Request = FitRequest | RecoveryRequest


class StoredRequest(RootModel[Annotated[Request, Field(discriminator="kind")]]):
    pass
