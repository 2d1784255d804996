"""How a page or a callback reaches the workspace of the app that is serving it."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from flask import current_app

from dsl_core.analysis.behaviour import Behaviour, describe
from dsl_core.workspace.workspace import Workspace

PACKAGE = Path(__file__).parent.parent
# A wheel holds the pages and assets; a checkout has them beside the package.
ROOT = PACKAGE if (PACKAGE / "pages").is_dir() else PACKAGE.parent


def workspace() -> Workspace:
    return current_app.extensions["workspace"]


behaviour_of = lru_cache(maxsize=1024)(describe)


def behaviours(dataset_id: str) -> list[Behaviour]:
    return [behaviour_of(record) for record in workspace().datasets.records(dataset_id)]


def index_in(text: str | None, count: int) -> int:
    """The position that an address gives, counting from 1, as an index; the first if it gives none that exists."""
    position = int(str(text)) if re.fullmatch(r"\d{1,9}", str(text)) else 0
    return position - 1 if 0 < position <= count else 0


def one_of(text: str | None, choices: Iterable[str]) -> str:
    """The choice that an address names, or else the first."""
    listed = list(choices)
    return text if text in listed else listed[0]
