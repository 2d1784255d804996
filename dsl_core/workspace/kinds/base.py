"""What every kind of job has. A job splits into tasks; each is a pure, seeded function from stored inputs to a value."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

from dsl_core.progress import Progress
from dsl_core.values import Value
from dsl_core.workspace.queue import NOTHING
from dsl_core.workspace.store import Store


class Task(NamedTuple):
    step: str
    animal: int
    doing: str  # for a progress line
    needs: int = NOTHING  # index of the task that must finish first


class Request(Value):
    page: ClassVar[str]  # a job's outcome is shown at /page/its-id
    kind: str
    title: str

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
