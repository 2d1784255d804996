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
from dsl_core.workspace.kinds.base import AnimalsRequest, Task
from dsl_core.workspace.store import Store


class FitRequest(AnimalsRequest):
    page = "result"
    main_step = "timeline"
    kind: Literal["fit"] = "fit"
    settings: Settings
    simulation: Study | None = None  # makes the dataset first

    @property
    def summary(self) -> str:
        return f"Fit of {counted(self.animals, 'simulated animal' if self.simulation else 'animal')}"

    @property
    def is_simulated(self) -> bool:
        return self.simulation is not None

    def tasks(self) -> list[Task]:
        return self.staged("fitting the timeline", {name: CHECKS[name].doing for name in checks_for(self.settings)})

    def result(self, store: Store, job_id: str, animal: int, checks: tuple[str, ...] = tuple(CHECKS)) -> Result | None:
        result = store.output(job_id, self.main_step, animal, Result)
        for name in checks:
            if result and (check := store.output(job_id, name, animal, CHECKS[name].returns)):
                result = result.with_check(name, check)
        return result

    def record(self, store: Store, animal: int) -> Record:
        """As this fit sees it: cut into blocks, if its settings say so."""
        return in_blocks(store.datasets.records(self.dataset)[animal], self.settings.block_episodes)

    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Value | None:
        if self.simulation and task.step == "simulate":
            self.keep_simulated(store, self.simulation.records())
            return None
        record = self.record(store, task.animal)
        if task.step == "timeline":
            return fit_timeline(record, self.settings, progress)
        return CHECKS[task.step].run(
            record, self.settings, store.needed(job_id, "timeline", task.animal, Result), progress
        )


KIND = FitRequest
