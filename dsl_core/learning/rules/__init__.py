"""The learning rules, one module each."""

from importlib import import_module

from dsl_core.learning.rule import Rule

MODULES = [
    "coaca",
    "drl",
    "model",
    "successor",
    "habit",
    "wsls",
]
RULES: dict[str, Rule] = {rule.name: rule for rule in (import_module(f"{__name__}.{name}").RULE for name in MODULES)}
