"""What every kind of job has. A job splits into tasks; each is a pure, seeded function from stored inputs to a value."""

from abc import abstractmethod
from importlib.metadata import version
from typing import ClassVar, NamedTuple

from pydantic import Field

from dsl_core.progress import Progress
from dsl_core.records.record import Record
from dsl_core.records.sessions import MAX_ANIMALS
from dsl_core.values import Value
from dsl_core.workspace.datasets import SIMULATED
from dsl_core.workspace.queue import NOTHING
from dsl_core.workspace.store import Store


class Task(NamedTuple):
    step: str
    animal: int
    doing: str  # for a progress line
    needs: int = NOTHING  # index of the task that must finish first


class Request(Value):
    page: ClassVar[str]  # a job's outcome is shown at /page/its-id
    travels: ClassVar[bool] = False  # True if it needs no file but its own and its dataset, and so can run elsewhere
    kind: str
    title: str
    version: str = Field(default_factory=lambda: version("dsl-dashboard"))  # of the program that ran it

    @property
    @abstractmethod
    def summary(self) -> str:
        """What the job is, in a few words."""

    @abstractmethod
    def tasks(self) -> list[Task]:
        """In the order in which they should be done."""

    @abstractmethod
    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Value | None:
        """Do one task. What it returns is stored as its output; doing it twice must store the same."""


class AnimalsRequest(Request):
    """A job that gives each animal of a dataset a main result, and then adds to it."""

    travels = True
    main_step: ClassVar[str]
    dataset: str
    animals: int = Field(ge=1, le=MAX_ANIMALS)

    @property
    @abstractmethod
    def is_simulated(self) -> bool:
        """True if its first task makes the dataset."""

    @abstractmethod
    def record(self, store: Store, animal: int) -> Record:
        """As this job sees it."""

    @abstractmethod
    def result(self, store: Store, job_id: str, animal: int) -> Value | None:
        """With the parts that have finished; None until the main one has."""

    def staged(self, doing: str, later: dict[str, str]) -> list[Task]:
        """Every main result, then all else for the first animal, then each later step for the rest."""
        first, animals = [Task("simulate", 0, "simulating")] * self.is_simulated, range(self.animals)
        main = [Task(self.main_step, each, doing, 0 if first else NOTHING) for each in animals]
        rest = [Task(name, each, later[name], len(first) + each) for name in later for each in animals]
        return first + main + sorted(rest, key=lambda task: task.animal > 0)

    def keep_simulated(self, store: Store, records: list[Record]) -> None:
        store.datasets.add(self.dataset, self.title, records, [SIMULATED] * len(records))
