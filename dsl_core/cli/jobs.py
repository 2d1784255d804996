"""Running a queued job from the command line."""

import time
from argparse import Namespace

from dsl_core.cli import printing
from dsl_core.errors import InputError
from dsl_core.workspace.workers import workers_for
from dsl_core.workspace.workspace import Workspace


def see_through(workspace: Workspace, job_id: str, options: Namespace, doing: str) -> None:
    """Work on the queue until the job ends. An interrupted job is left cancelled, for Retry in the dashboard."""
    try:
        with workers_for(workspace, options.workers, options.scheduler), printing.progress(doing) as progress:
            while (job := workspace.queue.get(job_id)).is_active:
                progress(job.progress)
                time.sleep(0.1)
    finally:
        workspace.queue.cancel(job_id)
    if job.status != "done":
        raise InputError("\n".join(["The job did not finish.", *dict.fromkeys(job.errors.values())]))
