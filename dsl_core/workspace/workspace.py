"""One data folder: its datasets, its jobs and their results."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from platformdirs import user_data_path
from pydantic import RootModel

from dsl_core.analysis.checks import CHECKS
from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.recovery import Recovery, Study, Trial, run_trial, summarise
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.simulation import example_scenarios
from dsl_core.errors import InputError
from dsl_core.learning.blocks import in_blocks
from dsl_core.mazes.catalogue import parse_maze
from dsl_core.mazes.maze import Maze
from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.records.sheet import Sheet, read_sheet
from dsl_core.workspace.datasets import Dataset, Datasets
from dsl_core.workspace.files import NotFoundError, Stored, folder_of, new_id, read_value, write_value
from dsl_core.workspace.mazes import Mazes
from dsl_core.workspace.queue import DONE, Job, Queue
from dsl_core.workspace.requests import FitRequest, RecoveryRequest, Request, StoredRequest, Task
from dsl_core.workspace.uploads import Uploads

EXAMPLE = "example"
MAX_SIMULATED_DATASET = 100


class Workspace:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = (folder or user_data_path("dsl-dashboard")).resolve()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.folder / "results").mkdir(exist_ok=True)
            self.datasets = Datasets(self.folder / "datasets")
            self.mazes = Mazes(self.folder / "mazes")
            self.uploads = Uploads(self.folder / "uploads")
            self.queue = Queue(self.folder / "queue")
        except OSError as error:
            raise InputError(f"The data folder {self.folder} cannot be used: {error.strerror}.") from None
        self.request = lru_cache(maxsize=256)(self._read_request)

    def read_upload(self, upload_id: str, maze: Maze | None = None) -> Dataset:
        """Make a dataset of an upload. A maze file among the others says which maze they are from."""
        upload = self.uploads.get(upload_id)
        for name, content in self.uploads.contents(upload):
            if name.lower().endswith(".toml") and not upload.to:
                maze = parse_maze(name, content)
                self.mazes.add(maze)
        files = (file for file in self.uploads.contents(upload) if not file[0].lower().endswith(".toml"))
        dataset = self.datasets.add_files(files, upload.to, upload.refused, maze)
        self.uploads.remove(upload)
        return dataset

    def add_sheet(self, name: str, content: bytes) -> str:
        sheet_id = new_id()
        write_value(self.folder / "sheets" / f"{sheet_id}.json", RootModel[Sheet](read_sheet(name, content)))
        return sheet_id

    def sheet(self, sheet_id: str) -> Sheet:
        return read_value(folder_of(self.folder / "sheets", sheet_id).with_suffix(".json"), RootModel[Sheet]).root

    def record(self, job_id: str, animal: int) -> Record:
        """As that fit sees it: cut into blocks, if its settings say so."""
        request = self.fit_request(job_id)
        return in_blocks(self.datasets.records(request.dataset)[animal], request.settings.block_episodes)

    def start_fit(self, dataset_id: str, settings: Settings) -> str:
        dataset = self.datasets.get(dataset_id)
        request = FitRequest(title=dataset.name, dataset=dataset_id, animals=len(dataset.animals), settings=settings)
        return self._submit(new_id(), request)

    def start_simulation(self, title: str, study: Study, job_id: str | None = None) -> str:
        """Simulate a study's animals as a dataset, and fit them."""
        if study.size > MAX_SIMULATED_DATASET:
            raise InputError(
                f"At most {MAX_SIMULATED_DATASET} simulated animals can be kept. A recovery study takes more."
            )
        job_id = job_id or new_id()
        request = FitRequest(title=title, dataset=job_id, animals=study.size, settings=study.settings, simulation=study)
        return self._submit(job_id, request)

    def start_recovery(self, title: str, study: Study) -> str:
        return self._submit(new_id(), RecoveryRequest(title=title, study=study))

    def ensure_example(self) -> None:
        if EXAMPLE not in self.queue:
            self.start_simulation(
                "Example: five simulated rats", Study(scenarios=tuple(example_scenarios()), animals=1), EXAMPLE
            )

    def fit_request(self, job_id: str) -> FitRequest:
        request = self.request(job_id)
        if not isinstance(request, FitRequest):
            raise NotFoundError("There is no fit at this address.")
        return request

    def fits(self, count: int) -> list[tuple[Job, FitRequest]]:
        """The fits among the latest jobs."""
        found = []
        for job in self.queue.latest(count):
            with suppress(InputError):
                found.append((job, self.fit_request(job.id)))
        return found

    def fitted_animals(self, job: Job) -> dict[int, str]:
        """The names of a fit's animals that have a timeline, by position."""
        request = self.fit_request(job.id)
        done = [task for task, state in zip(request.tasks(), job.states, strict=True) if state == DONE]
        return {
            t.animal: self.datasets.get(request.dataset).animals[t.animal].subject for t in done if t.step == "timeline"
        }

    def result(self, job_id: str, animal: int, checks: tuple[str, ...] = tuple(CHECKS)) -> Result | None:
        """With those of the checks that have finished; None until the timeline has."""
        result = self._output(job_id, Task("timeline", animal), Result)
        for name in checks:
            if result and (check := self._output(job_id, Task(name, animal), CHECKS[name].returns)):
                result = result.with_check(name, check)
        return result

    def recovery(self, job_id: str) -> Recovery:
        """Of the animals finished so far."""
        request = self.request(job_id)
        if not isinstance(request, RecoveryRequest):
            raise NotFoundError("There is no recovery study at this address.")
        return summarise(
            request.study, [trial for task in request.tasks() if (trial := self._output(job_id, task, Trial))]
        )

    def run(self, job_id: str, task: Task, progress: Progress) -> None:
        """Do one task and store its outcome. Doing it twice stores the same."""
        request, output = self.request(job_id), self._file(job_id, f"{task.step}-{task.animal}")
        if isinstance(request, RecoveryRequest):
            write_value(output, run_trial(request.study, task.animal, progress))
        elif task.step == "simulate" and (study := request.simulation):
            self.datasets.add(request.dataset, request.title, study.records(), ["simulated"] * study.size)
        else:
            record = self.record(job_id, task.animal)
            if task.step == "timeline":
                write_value(output, fit_timeline(record, request.settings, progress))
            else:
                result = read_value(self._file(job_id, f"timeline-{task.animal}"), Result)
                write_value(output, CHECKS[task.step].run(record, request.settings, result, progress))

    def _submit(self, job_id: str, request: Request) -> str:
        write_value(self._file(job_id, "request"), request)
        self.queue.submit(job_id, [task.needs for task in request.tasks()])
        return job_id

    def _file(self, job_id: str, name: str) -> Path:
        return folder_of(self.folder / "results", job_id) / f"{name}.json"

    def _output(self, job_id: str, task: Task, kind: type[Stored]) -> Stored | None:
        file = self._file(job_id, f"{task.step}-{task.animal}")
        return read_value(file, kind) if file.exists() else None

    def _read_request(self, job_id: str) -> Request:
        return read_value(self._file(job_id, "request"), StoredRequest).root
