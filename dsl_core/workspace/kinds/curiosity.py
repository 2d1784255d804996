"""Fit the curiosity models to each mouse of a labyrinth dataset."""

from typing import Literal

from dsl_core.analysis.curiosity.fitting import EXTRAS, extras_for, fit_talk
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.simulation import Design
from dsl_core.analysis.wording import counted
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.values import Value
from dsl_core.workspace.kinds.base import AnimalsRequest, Task
from dsl_core.workspace.store import Store


class CuriosityRequest(AnimalsRequest):
    page = "curiosity"
    main_step = "models"
    kind: Literal["curiosity"] = "curiosity"
    settings: CuriositySettings
    simulation: Design | None = None  # makes the dataset first

    @property
    def summary(self) -> str:
        return f"Curiosity fit of {counted(self.animals, 'simulated animal' if self.simulation else 'animal')}"

    @property
    def is_simulated(self) -> bool:
        return self.simulation is not None

    def tasks(self) -> list[Task]:
        return self.staged("fitting the four models", {name: EXTRAS[name].doing for name in extras_for(self.settings)})

    def record(self, store: Store, animal: int) -> Record:
        return store.datasets.records(self.dataset)[animal]

    def result(self, store: Store, job_id: str, animal: int) -> Curiosity | None:
        mouse = store.output(job_id, self.main_step, animal, Curiosity)
        extras = {name: store.output(job_id, name, animal, extra.returns) for name, extra in EXTRAS.items()}
        return mouse and mouse.model_copy(update=extras)

    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Value | None:
        if self.simulation and task.step == "simulate":
            self.keep_simulated(store, self.simulation.records())
            return None
        work = fit_talk if task.step == self.main_step else EXTRAS[task.step].run
        return work(self.record(store, task.animal), self.settings, progress)


KIND = CuriosityRequest
