"""Fit each animal of a dataset, and check the fits."""

from typing import Literal

from dsl_core.analysis.checks import CHECKS, checks_for
from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.recovery import Study
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.wording import counted
from dsl_core.learning.blocks import in_blocks
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.values import Value
from dsl_core.workspace.kinds.base import Request, Task
from dsl_core.workspace.queue import NOTHING
from dsl_core.workspace.store import Store


class FitRequest(Request):
    page = "result"
    kind: Literal["fit"] = "fit"
    dataset: str
    animals: int
    settings: Settings
    simulation: Study | None = None  # makes the dataset first

    @property
    def summary(self) -> str:
        return f"Fit of {counted(self.animals, 'simulated animal' if self.simulation else 'animal')}"

    def tasks(self) -> list[Task]:
        """Every timeline, then the first animal's checks and every test for a switch, then the other checks."""
        first = [Task("simulate", 0, "simulating")] if self.simulation else []
        animals, names = range(self.animals), checks_for(self.settings)
        timelines = [Task("timeline", each, "fitting the timeline", 0 if first else NOTHING) for each in animals]
        checks = [Task(name, each, CHECKS[name].doing, len(first) + each) for each in animals for name in names]
        return first + timelines + sorted(checks, key=lambda task: task.animal > 0 and task.step != "switch")

    def record(self, store: Store, animal: int) -> Record:
        """As this fit sees it: cut into blocks, if its settings say so."""
        return in_blocks(store.datasets.records(self.dataset)[animal], self.settings.block_episodes)

    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Value | None:
        if self.simulation and task.step == "simulate":
            store.datasets.add(self.dataset, self.title, self.simulation.records(), ["simulated"] * self.animals)
            return None
        record = self.record(store, task.animal)
        if task.step == "timeline":
            return fit_timeline(record, self.settings, progress)
        return CHECKS[task.step].run(
            record, self.settings, store.needed(job_id, "timeline", task.animal, Result), progress
        )


KIND = FitRequest
