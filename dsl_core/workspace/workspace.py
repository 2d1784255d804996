"""One data folder: its datasets, its jobs and their results."""

import sqlite3
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_data_path
from pydantic import BaseModel, RootModel

from dsl_core.analysis.checks import CHECKS
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.simulation import Design
from dsl_core.analysis.recovery import Recovery, Study, Trial, summarise
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.simulation import example_scenarios
from dsl_core.errors import InputError
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.records.sheet import Sheet, read_sheet
from dsl_core.workspace.files import NotFoundError, folder_of, new_id, read_value, write_value
from dsl_core.workspace.kinds import KINDS
from dsl_core.workspace.kinds.base import AnimalsRequest, Request, Task
from dsl_core.workspace.kinds.curiosity import CuriosityRequest
from dsl_core.workspace.kinds.fit import FitRequest
from dsl_core.workspace.kinds.recovery import RecoveryRequest
from dsl_core.workspace.queue import DONE, Job, Queue
from dsl_core.workspace.store import Store

Kind = TypeVar("Kind", bound=Request)
EXAMPLE, MICE_EXAMPLE = "example", "example-mice"
MAX_SIMULATED_DATASET = 100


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
        self.queue.submit(job_id, [task.needs for task in request.tasks()], is_done)
        return job_id

    def rerun(self, job_id: str) -> str:
        """The same request as a new job, under today's version."""
        request, again = self.request(job_id), new_id()
        own_dataset = {"dataset": again} if isinstance(request, AnimalsRequest) and request.is_simulated else {}
        return self.submit(type(request).model_validate(request.model_dump(exclude={"version"}) | own_dataset), again)

    def add_sheet(self, name: str, content: bytes) -> str:
        sheet_id = new_id()
        write_value(self.folder / "sheets" / f"{sheet_id}.json", RootModel[Sheet](read_sheet(name, content)))
        return sheet_id

    def sheet(self, sheet_id: str) -> Sheet:
        return read_value(folder_of(self.folder / "sheets", sheet_id).with_suffix(".json"), RootModel[Sheet]).root

    def record(self, job_id: str, animal: int) -> Record:
        return self.fit_request(job_id).record(self, animal)

    def start_fit(self, dataset_id: str, settings: Settings | CuriositySettings) -> str:
        dataset = self.datasets.get(dataset_id)
        kind = FitRequest if isinstance(settings, Settings) else CuriosityRequest
        return self.submit(
            kind.checked(
                "",
                {
                    "title": self.labels.get("dataset", dataset_id).name or dataset.name,
                    "dataset": dataset_id,
                    "animals": len(dataset.animals),
                    "settings": settings,
                },
            )
        )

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

    def fitted_animals(self, job: Job) -> dict[int, str]:
        """The names of a fit's animals that have their main result, by position."""
        request = self.animals_request(job.id)
        done = [task for task, state in zip(request.tasks(), job.states, strict=True) if state == DONE]
        return {
            t.animal: self.datasets.get(request.dataset).animals[t.animal].subject
            for t in done
            if t.step == request.main_step
        }

    def result(self, job_id: str, animal: int, checks: tuple[str, ...] = tuple(CHECKS)) -> Result | None:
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
        file = self.file(job_id, "request")
        return read_value(file, KINDS.get(read_value(file, _Kind).kind, FitRequest))


class _Kind(BaseModel):
    kind: str
