"""The learning rules, one module each."""

from importlib import import_module

from dsl_core.learning.rule import Rule

MODULES = ["coaca", "drl", "model", "successor", "habit", "wsls", "seeking"]
_FOUND = (import_module(f"{__name__}.{name}").RULE for name in MODULES)  # a rule, or a list of them
RULES: dict[str, Rule] = {
    rule.name: rule for found in _FOUND for rule in (found if isinstance(found, list) else [found])
}
