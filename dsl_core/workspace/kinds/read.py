"""Read an upload that is too large to read while the browser waits."""

from typing import Literal, Self

from dsl_core.errors import InputError
from dsl_core.progress import Progress
from dsl_core.values import Value
from dsl_core.workspace.kinds.base import Request, Task
from dsl_core.workspace.reading import Answers, read_upload, title_of
from dsl_core.workspace.store import Store
from dsl_core.workspace.uploads import Upload

STEP = "read"


class Reading(Value):
    address: str | None = None  # where to go on to
    problems: tuple[str, ...] = ()  # why there is nowhere


class ReadRequest(Request):
    page = "reading"
    kind: Literal["read"] = "read"
    upload: str
    answers: Answers | None = None

    @classmethod
    def of(cls, upload: Upload, answers: Answers | None = None) -> Self:
        return cls(title=title_of(upload), upload=upload.id, answers=answers)

    @property
    def summary(self) -> str:
        return "Reading of large files"

    def tasks(self) -> list[Task]:
        return [Task(STEP, 0, "reading the files")]

    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Reading:
        try:
            return store.output(job_id, STEP, 0, Reading) or Reading(
                address=read_upload(store, self.upload, self.answers, progress)
            )
        except InputError as error:
            return Reading(problems=tuple(str(error).splitlines()))
