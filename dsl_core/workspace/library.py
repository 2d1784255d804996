"""Finding datasets and results again, and deleting them."""

import shutil
from contextlib import suppress
from typing import NamedTuple

from dsl_core.analysis.wording import counted
from dsl_core.errors import InputError
from dsl_core.workspace.files import check_writable
from dsl_core.workspace.kinds.base import AnimalsRequest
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
    words: str  # what a search looks in


def entries(workspace: Workspace, search: str = "") -> list[Entry]:
    """The newest first. Every word of `search` must be in the name, notes, maze or animals."""
    found, subjects = [], {}
    for dataset in workspace.datasets.latest(EVERYTHING):
        label = workspace.labels.get("dataset", dataset.id)
        about = (
            f"{'Simulated dataset' if dataset.is_simulated else 'Dataset'} of {counted(len(dataset.animals), 'animal')}"
        )
        subjects[dataset.id] = " ".join(
            [dataset.maze.title, *(f"{each.subject} {each.file}" for each in dataset.animals)]
        )
        address = f"/dataset/{dataset.id}"
        found.append(
            Entry(
                "dataset",
                dataset.id,
                address,
                label.name or dataset.name,
                about,
                dataset.created,
                label,
                subjects[dataset.id],
            )
        )
    for job in workspace.queue.latest(EVERYTHING):
        with suppress(InputError):
            request, label = workspace.request(job.id), workspace.labels.get("result", job.id)
            if not request.travels:  # not a result
                continue
            words = subjects.get(request.dataset, "") if isinstance(request, AnimalsRequest) else ""
            address = f"/{request.page}/{job.id}"
            found.append(
                Entry(
                    "result", job.id, address, label.name or request.title, request.summary, job.created, label, words
                )
            )
    wanted = search.casefold().split()
    matching = (
        each
        for each in found
        if all(word in f"{each.name} {each.about} {each.label.notes} {each.words}".casefold() for word in wanted)
    )
    return sorted(matching, key=lambda each: -each.created)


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
