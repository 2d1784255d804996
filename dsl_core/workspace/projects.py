"""A project file: one result with its data, maze, settings, seed and version, as a zip of plain data.

Importing reads only the members that it expects, checks each, and stores them under new ids. Nothing is extracted.
"""

import io
import shutil
import zlib
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np

from dsl_core.errors import InputError
from dsl_core.records.parts import BOUNDED_COMPRESSIONS
from dsl_core.records.record import OTHER, Record
from dsl_core.values import Value
from dsl_core.workspace.files import new_id, read_value, stored_form, write_bytes
from dsl_core.workspace.kinds.animals import SIMULATE, AnimalsRequest
from dsl_core.workspace.labels import Label
from dsl_core.workspace.workspace import Workspace

SUFFIX = ".dslproject"
MAX_UNPACKED_BYTES = 500_000_000
DATASET_FILES = ("dataset.json", "paths.npz")
HERE = "imported"


class Project(Value):
    version: str  # of the DSL Dashboard that wrote it
    label: Label


def export_project(workspace: Workspace, job_id: str) -> bytes:
    request, label, content = workspace.request(job_id), workspace.labels.get("result", job_id), io.BytesIO()
    if workspace.queue.get(job_id).status != "done":
        raise InputError("A project file can be made once the job has finished.")
    project = Project(version=version("dsl-dashboard"), label=Label(name=label.name, notes=label.notes))
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        archive.writestr("project.json", stored_form(project))
        for file in sorted((workspace.folder / "results" / job_id).glob("[!.]*.json")):
            archive.write(file, f"result/{file.name}")
        if isinstance(request, AnimalsRequest):
            for name in DATASET_FILES:
                archive.write(workspace.folder / "datasets" / request.dataset / name, f"dataset/{name}")
    return content.getvalue()


def import_project(workspace: Workspace, file: str, content: bytes) -> str:
    """Everything is checked in a scratch folder first, so a faulty file leaves nothing behind."""
    try:
        with ZipFile(io.BytesIO(content)) as archive, TemporaryDirectory() as scratch:
            _check_size(archive)
            return _adopt(workspace, Workspace(Path(scratch)), archive.read)
    except InputError as error:
        raise InputError(f"{file} cannot be imported. {error}") from None
    except (BadZipFile, KeyError, ValueError, TypeError, IndexError, EOFError, RuntimeError, MemoryError, zlib.error):
        raise InputError(f"{file} is not a project file, or is damaged.") from None


def _check_size(archive: ZipFile) -> None:
    members = archive.infolist()
    if sum(each.file_size for each in members) > MAX_UNPACKED_BYTES:
        raise InputError(f"Unpacked, it is larger than the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
    if any(each.compress_type not in BOUNDED_COMPRESSIONS for each in members):
        raise ValueError("only deflate can be unpacked within a limit")


def _adopt(workspace: Workspace, scratch: Workspace, member: Callable[[str], bytes]) -> str:
    write_bytes(scratch.folder / "project.json", member("project.json"))
    write_bytes(scratch.file(HERE, "request"), member("result/request.json"))
    label, request, job_id = read_value(scratch.folder / "project.json", Project).label, scratch.request(HERE), new_id()
    if not request.travels:
        raise ValueError("not a result")
    outputs = [f"{task.step}-{task.animal}" for task in request.tasks() if task.step != SIMULATE]
    for name in outputs:
        write_bytes(scratch.file(HERE, name), member(f"result/{name}.json"))
    if isinstance(request, AnimalsRequest):
        _check_size(ZipFile(io.BytesIO(member("dataset/paths.npz"))))
        for name in DATASET_FILES:
            write_bytes(scratch.folder / "datasets" / HERE / name, member(f"dataset/{name}"))
        dataset, records = scratch.datasets.get(HERE), scratch.datasets.records(HERE)
        results = [request.result(scratch, HERE, animal) for animal in range(request.animals)]
        subjects = [each.subject for each in records]
        if [each and each.subject for each in results] != subjects or not all(map(_is_sound, records)):
            raise ValueError("its parts do not belong together")
        workspace.datasets.add(job_id, dataset.name, records, [each.file for each in dataset.animals], dataset.problems)
        request = request.model_copy(update={"dataset": job_id})
    else:
        scratch.recovery(HERE)
    try:
        for name in outputs:
            write_bytes(workspace.file(job_id, name), scratch.file(HERE, name).read_bytes())
        workspace.labels.change("result", job_id, name=label.name, notes=label.notes)
        return workspace.submit(request, job_id, is_done=True)
    except OSError:
        shutil.rmtree(workspace.file(job_id, "request").parent, ignore_errors=True)
        raise


def _is_sound(record: Record) -> bool:
    """Kernels do not check their indices, so rows from outside must be proved to lie in the maze."""
    maze, rows = record.maze, record.bounds[-1]
    whole, real = (record.start, record.path, record.goal), (record.reward, record.clock)
    if not (
        all(each.dtype == np.int64 and each.shape == (rows,) for each in whole)
        and all(each.dtype == np.float64 and each.shape == (rows,) for each in real)
        and record.seconds.dtype == np.float64
        and record.seconds.shape == (rows, maze.most_legs)
        and record.seconds.flags.c_contiguous
        and len(record.sessions) == len(record.bounds) - 1 > 0
        and (np.diff(record.bounds) > 0).all()
        and np.isin(record.start, range(len(maze.sites))).all()
        and np.isin(record.path, range(OTHER, len(maze.paths))).all()
    ):
        return False
    starts, legs = np.array([*((each.start, len(each.legs)) for each in maze.paths), (0, 0)])[record.path].T
    has_times = (record.seconds > 0) == (np.arange(maze.most_legs) < legs[:, None])
    return bool(
        ((starts == record.start) | (record.path == OTHER)).all()
        and has_times.all()
        and np.isfinite(record.seconds).all()
    )
