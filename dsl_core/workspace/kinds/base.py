"""What every kind of job has. It splits into tasks, each a pure, seeded function from stored inputs to a value."""

from abc import abstractmethod
from importlib.metadata import version
from typing import ClassVar, NamedTuple

from pydantic import Field

from dsl_core.progress import Progress
from dsl_core.values import Value
from dsl_core.workspace.jobs import NOTHING
from dsl_core.workspace.store import Store


class Task(NamedTuple):
    step: str
    animal: int
    doing: str  # for a progress line
    needs: int = NOTHING  # index of the task that must finish first
    cost: float = 1.0  # roughly, beside the job's other tasks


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
