"""The kinds of job, one module each. A module's `KIND` is its request class."""

from importlib import import_module
from pkgutil import iter_modules

from dsl_core.workspace.kinds.base import Request

_CLASSES = (import_module(f"{__name__}.{each.name}").KIND for each in iter_modules(__path__) if each.name != "base")
KINDS: dict[str, type[Request]] = {each.model_fields["kind"].default: each for each in _CLASSES}
