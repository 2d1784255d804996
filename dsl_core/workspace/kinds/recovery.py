"""A recovery study: a task for each simulated animal."""

from typing import Literal

from dsl_core.analysis.recovery import Trial, run_trial
from dsl_core.analysis.studies import Study
from dsl_core.progress import Progress
from dsl_core.wording.phrases import counted
from dsl_core.workspace.kinds.base import Request, Task
from dsl_core.workspace.store import Store


class RecoveryRequest(Request):
    page = "recovery"
    travels = True
    kind: Literal["recovery"] = "recovery"
    study: Study

    @property
    def summary(self) -> str:
        return f"Recovery study of {counted(self.study.size, 'simulated animal')}"

    def tasks(self) -> list[Task]:
        return [Task("trial", animal, "simulating and fitting") for animal in range(self.study.size)]

    def run(self, store: Store, job_id: str, task: Task, progress: Progress) -> Trial:
        return run_trial(self.study, task.animal, progress)
