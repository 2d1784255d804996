"""How a page or a callback reaches the workspace of the app that is serving it."""

from functools import lru_cache

from flask import current_app

from dsl_core.analysis.behaviour import Behaviour, describe
from dsl_core.workspace.workspace import Workspace


def workspace() -> Workspace:
    return current_app.extensions["workspace"]


behaviour_of = lru_cache(maxsize=1024)(describe)


def behaviours(dataset_id: str) -> list[Behaviour]:
    return [behaviour_of(record) for record in workspace().datasets.records(dataset_id)]


def index_in(text: str | None, count: int) -> int:
    """The position that an address gives, counting from 1, as an index; the first if it gives none that exists."""
    return (
        int(text) - 1
        if isinstance(text, str) and text[:9].isdecimal() and len(text) < 9 and 0 < int(text) <= count
        else 0
    )
