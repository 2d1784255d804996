"""Finding datasets and results again, and deleting them."""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from dsl_core.errors import InputError
from dsl_core.wording.phrases import counted
from dsl_core.workspace.datasets import Dataset
from dsl_core.workspace.files import check_writable
from dsl_core.workspace.kinds.animals import AnimalsRequest
from dsl_core.workspace.labels import Item, Label
from dsl_core.workspace.workspace import Workspace

EVERYTHING = 100_000


class Entry(NamedTuple):
    item: Item
    id: str
    address: str
    name: str
    about: str
    created: float
    label: Label
    words: str  # its maze, animals and files

    def matches(self, search: str) -> bool:
        text = f"{self.name} {self.about} {self.label.notes} {self.words}".casefold()
        return all(word in text for word in search.casefold().split())


def entries(workspace: Workspace, search: str = "") -> list[Entry]:
    """The newest first. Every word of `search` must be in the name, notes, maze or animals."""
    datasets = {each.id: _of_dataset(workspace, each) for each in workspace.datasets.latest(EVERYTHING)}
    found = [*datasets.values(), *_of_results(workspace, datasets)]
    return sorted((each for each in found if each.matches(search)), key=lambda each: -each.created)


def _of_dataset(workspace: Workspace, dataset: Dataset) -> Entry:
    label, address = workspace.labels.get("dataset", dataset.id), f"/dataset/{dataset.id}"
    about = f"{'Simulated dataset' if dataset.is_simulated else 'Dataset'} of {counted(len(dataset.animals), 'animal')}"
    words = " ".join([dataset.maze.title, *(f"{each.subject} {each.file}" for each in dataset.animals)])
    return Entry("dataset", dataset.id, address, label.name or dataset.name, about, dataset.created, label, words)


def _of_results(workspace: Workspace, datasets: dict[str, Entry]) -> Iterator[Entry]:
    for job in workspace.queue.latest(EVERYTHING):
        with suppress(InputError):
            request, label = workspace.request(job.id), workspace.labels.get("result", job.id)
            dataset = datasets.get(request.dataset) if isinstance(request, AnimalsRequest) else None
            address, words = f"/{request.page}/{job.id}", dataset.words if dataset else ""
            if request.travels:  # reading files is a job, but no result
                name = label.name or request.title
                yield Entry("result", job.id, address, name, request.summary, job.created, label, words)


def set_deleted(workspace: Workspace, item: Item, item_id: str, deleted: bool) -> None:
    workspace.labels.change(item, item_id, deleted=deleted)
    if item == "result" and deleted:
        workspace.queue.cancel(item_id)


def empty_bin(workspace: Workspace) -> None:
    """Remove deleted things for good. A dataset stays for as long as a result needs it."""
    check_writable()
    binned = [each for each in entries(workspace) if each.label.deleted]
    for entry in binned:
        if entry.item == "result" and workspace.queue.forget(entry.id):
            shutil.rmtree(workspace.folder / "results" / entry.id, ignore_errors=True)
            workspace.labels.file("result", entry.id).unlink()
    needed = {request.dataset for _, request in workspace.fits(EVERYTHING, deleted_too=True)}
    for entry in binned:
        if entry.item == "dataset" and entry.id not in needed:
            shutil.rmtree(workspace.folder / "datasets" / entry.id, ignore_errors=True)
            workspace.labels.file("dataset", entry.id).unlink()
    for remembered in (workspace.request, workspace.datasets.get, workspace.datasets.records):
        remembered.cache_clear()
