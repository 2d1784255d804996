"""Do tasks on a dask cluster. The queue and the stored files stay here; each task travels with the files it needs."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from dsl_core.errors import InputError
from dsl_core.progress import Progress, quietly
from dsl_core.workspace.files import write_bytes
from dsl_core.workspace.jobs import NOTHING
from dsl_core.workspace.kinds.animals import SIMULATE, AnimalsRequest
from dsl_core.workspace.kinds.base import Task
from dsl_core.workspace.workspace import Workspace

Files = dict[str, bytes]  # by their paths in a data folder
CONNECT_SECONDS = 10


class Cluster:
    def __init__(self, address: str) -> None:
        try:
            from distributed import Client

            self._client: Any = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except ImportError:
            raise InputError('--scheduler needs dask. Install it with: pip install ".[cluster]"') from None
        except (OSError, ValueError) as error:
            raise InputError(f"The scheduler at {address} cannot be reached: {error}") from None

    def close(self) -> None:
        self._client.close()

    def threads(self) -> int:
        return sum(self._client.nthreads().values())

    def is_connected(self) -> bool:
        return bool(self._client.status == "running")

    def run(self, workspace: Workspace, job_id: str, task: Task, progress: Progress) -> None:
        from distributed import KilledWorker

        request = workspace.request(job_id)
        if not request.travels:
            return workspace.run(job_id, task, progress)
        needed = [workspace.file(job_id, "request")]
        if task.needs != NOTHING and (before := request.tasks()[task.needs]).step != "simulate":
            needed.append(workspace.file(job_id, f"{before.step}-{before.animal}"))
        data = workspace.folder / "datasets" / request.dataset if isinstance(request, AnimalsRequest) else None
        needed += data.glob("[!.]*") if data and task.step != SIMULATE else ()
        future = self._client.submit(_run_there, _packed(workspace.folder, needed), job_id, task, pure=False)
        try:
            while not future.done():
                progress(0.0)
                with suppress(TimeoutError):
                    future.exception(timeout=0.2)
            made = future.result()
        except KilledWorker:
            raise InputError(
                "It stopped several of the cluster's workers. They may be short of memory or time."
            ) from None
        finally:
            future.cancel()
        for name, content in sorted(made.items(), reverse=True):  # a dataset's description is written last
            if (file := workspace.folder / name).parent in (data, needed[0].parent):
                write_bytes(file, content)
        return None


def _packed(folder: Path, files: list[Path]) -> Files:
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def _run_there(files: Files, job_id: str, task: Task) -> Files:
    with TemporaryDirectory() as scratch:
        workspace = Workspace(Path(scratch))
        for name, content in files.items():
            write_bytes(workspace.folder / name, content)
        workspace.run(job_id, task, quietly)
        present = _packed(
            workspace.folder, [*workspace.folder.glob("results/*/*"), *workspace.folder.glob("datasets/*/*")]
        )
        return {name: content for name, content in present.items() if name not in files}
