"""One data folder: its datasets, its jobs and their results."""

import sqlite3
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_data_path
from pydantic import Field, RootModel

from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.simulation import Design
from dsl_core.analysis.recovery import Recovery, Trial, summarise
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.simulation import example_scenarios
from dsl_core.analysis.studies import Study
from dsl_core.errors import InputError
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.workspace.files import NotFoundError, new_id, read_value, write_value
from dsl_core.workspace.jobs import DONE, Job
from dsl_core.workspace.kinds.animals import AnimalsRequest, CuriosityRequest, FitRequest
from dsl_core.workspace.kinds.base import Request, Task
from dsl_core.workspace.kinds.read import ReadRequest
from dsl_core.workspace.kinds.recovery import RecoveryRequest
from dsl_core.workspace.queue import Queue
from dsl_core.workspace.store import Store

Kind = TypeVar("Kind", bound=Request)
EXAMPLE, MICE_EXAMPLE = "example", "example-mice"
MAX_SIMULATED_DATASET = 100


class AnyRequest(RootModel[FitRequest | CuriosityRequest | RecoveryRequest | ReadRequest]):
    root: FitRequest | CuriosityRequest | RecoveryRequest | ReadRequest = Field(discriminator="kind")


class Workspace(Store):
    def __init__(self, folder: Path | None = None) -> None:
        folder = (folder or user_data_path("dsl-dashboard")).resolve()
        try:
            super().__init__(folder)
            self.queue = Queue(folder / "queue")
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"The data folder {folder} cannot be used: {error}.") from None
        self.request = lru_cache(maxsize=256)(self._read_request)

    def submit(self, request: Request, job_id: str | None = None, is_done: bool = False) -> str:
        job_id = job_id or new_id()
        write_value(self.file(job_id, "request"), request)
        tasks = request.tasks()
        self.queue.submit(job_id, [task.needs for task in tasks], [task.cost for task in tasks], is_done)
        return job_id

    def rerun(self, job_id: str) -> str:
        """The same request as a new job, under today's version."""
        request, again = self.request(job_id), new_id()
        own_dataset = {"dataset": again} if isinstance(request, AnimalsRequest) and request.simulation else {}
        return self.submit(type(request).model_validate(request.model_dump(exclude={"version"}) | own_dataset), again)

    def record(self, job_id: str, animal: int) -> Record:
        return self.fit_request(job_id).record(self, animal)

    def start_fit(self, dataset_id: str, settings: Settings | CuriositySettings) -> str:
        dataset = self.datasets.get(dataset_id)
        title = self.labels.get("dataset", dataset_id).name or dataset.name
        fields = {"title": title, "dataset": dataset_id, "animals": len(dataset.animals), "settings": settings}
        return self.submit((FitRequest if isinstance(settings, Settings) else CuriosityRequest).checked("", fields))

    def start_simulation(self, title: str, study: Study, job_id: str | None = None) -> str:
        """Simulate a study's animals as a dataset, and fit them."""
        if study.size > MAX_SIMULATED_DATASET:
            raise InputError(
                f"At most {MAX_SIMULATED_DATASET} simulated animals can be kept. A recovery study takes more."
            )
        job_id = job_id or new_id()
        request = FitRequest(title=title, dataset=job_id, animals=study.size, settings=study.settings, simulation=study)
        return self.submit(request, job_id)

    def start_recovery(self, title: str, study: Study) -> str:
        return self.submit(RecoveryRequest(title=title, study=study))

    def title_of(self, job_id: str) -> str:
        return self.labels.get("result", job_id).name or self.request(job_id).title

    def ensure_example(self) -> None:
        if EXAMPLE not in self.queue:
            self.start_simulation(
                "Example: five simulated rats", Study(scenarios=tuple(example_scenarios()), animals=1), EXAMPLE
            )

    def ensure_mice_example(self) -> None:
        if MICE_EXAMPLE not in self.queue:
            self.start_mice("Example: six simulated mice", Design(mice=3), MICE_EXAMPLE)

    def start_mice(self, title: str, design: Design, job_id: str | None = None) -> str:
        job_id, lapse = job_id or new_id(), any(each.epsilon for each in design.cohorts.values())
        settings = CuriositySettings(seed=design.seed, lapse=lapse)
        return self.submit(
            CuriosityRequest(title=title, dataset=job_id, animals=design.size, settings=settings, simulation=design),
            job_id,
        )

    def request_of(self, job_id: str, kind: type[Kind]) -> Kind:
        request = self.request(job_id)
        if not isinstance(request, kind):
            raise NotFoundError("There is nothing of that kind at this address.")
        return request

    def fit_request(self, job_id: str) -> FitRequest:
        return self.request_of(job_id, FitRequest)

    def animals_request(self, job_id: str) -> FitRequest | CuriosityRequest:
        request = self.request(job_id)
        return request if isinstance(request, CuriosityRequest) else self.fit_request(job_id)

    def fits(self, count: int, deleted_too: bool = False) -> list[tuple[Job, FitRequest | CuriosityRequest]]:
        """The fits of either kind among the latest jobs."""
        found = []
        for job in self.queue.latest(count):
            with suppress(InputError):
                if deleted_too or not self.labels.get("result", job.id).deleted:
                    found.append((job, self.animals_request(job.id)))
        return found

    def finished(self, job: Job) -> list[Task]:
        return [task for task, state in zip(self.request(job.id).tasks(), job.states, strict=True) if state == DONE]

    def fitted_animals(self, job: Job) -> dict[int, str]:
        """The names of a fit's animals that have their main result, by position."""
        request = self.animals_request(job.id)
        fitted = [task.animal for task in self.finished(job) if task.step == request.method.name]
        return {animal: self.datasets.get(request.dataset).animals[animal].subject for animal in fitted}

    def is_simulated(self, job_id: str) -> bool:
        request = self.animals_request(job_id)
        return bool(request.simulation) or self.datasets.get(request.dataset).is_simulated

    def result(self, job_id: str, animal: int, checks: Collection[str] | None = None) -> Result | None:
        return self.fit_request(job_id).result(self, job_id, animal, checks)

    def recovery(self, job_id: str) -> Recovery:
        """Of the animals finished so far."""
        request = self.request_of(job_id, RecoveryRequest)
        trials = (self.output(job_id, task.step, task.animal, Trial) for task in request.tasks())
        return summarise(request.study, [trial for trial in trials if trial])

    def run(self, job_id: str, task: Task, progress: Progress) -> None:
        if (outcome := self.request(job_id).run(self, job_id, task, progress)) is not None:
            write_value(self.file(job_id, f"{task.step}-{task.animal}"), outcome)

    def _read_request(self, job_id: str) -> Request:
        return read_value(self.file(job_id, "request"), AnyRequest).root
