"""The settings of a fit, and parameters by name."""

from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError, suggest
from dsl_core.inference.model import Parameters, Search, free_parameters, rule_rows
from dsl_core.inference.prior import Prior, paper_prior, restaurant_prior, sticky_prior
from dsl_core.learning.carry_over import CarryOverName
from dsl_core.learning.rule import Parameter
from dsl_core.learning.structures import PAPER_STRUCTURES, Structure, structure_named
from dsl_core.values import Value

NamedParameters = dict[str, dict[str, float]]  # {"drl-origin": {"alpha": 0.05, "lambda": 0.5}, "crp": {"alpha": 2}}
REWARD_SIZE = 5.0  # the paper says 1, but its published parameters only fit with 5


class Settings(Value):
    seed: int = Field(default=0, ge=0, lt=2**32)
    carry_over: Literal["both", "shared", "separate"] = "both"
    reward_size: float = Field(default=REWARD_SIZE, gt=0, le=100)
    parameters: NamedParameters | None = None  # hold these fixed, and fit nothing
    timeline_only: bool = False
    search: Search = Search()
    structures: tuple[str, ...] = Field(default=PAPER_STRUCTURES, min_length=1)
    prior: Literal["paper", "restaurant", "sticky"] | None = None  # see `prior_name`
    fit_reward_size: bool = False
    block_episodes: int | None = Field(default=None, ge=1)  # blocks of so many episodes take the place of sessions

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.candidates)) < len(self.structures):
            raise InputError("a structure is named twice.")
        if self.prior == "paper" and set(self.structures) != set(PAPER_STRUCTURES):
            raise InputError("the paper's prior is for the paper's four structures only. Choose another prior.")
        if self.parameters is not None:
            self.unpack(self.parameters, np.zeros(0))
        return self

    @property
    def carry_overs(self) -> tuple[CarryOverName, ...]:
        return ("shared", "separate") if self.carry_over == "both" else (self.carry_over,)

    @property
    def candidates(self) -> list[Structure]:
        return [structure_named(name) for name in self.structures]

    @property
    def prior_name(self) -> str:
        return self.prior or ("paper" if set(self.structures) == set(PAPER_STRUCTURES) else "sticky")

    @property
    def timeline_prior(self) -> Prior:
        if self.prior_name == "paper":
            return paper_prior(np.array([structure.map.origins > 0 for structure in self.candidates]))
        return (sticky_prior if self.prior_name == "sticky" else restaurant_prior)(len(self.structures))

    @property
    def _columns(self) -> list[dict[int, Parameter]]:
        return [free_parameters(structure, self.fit_reward_size) for structure in self.candidates]

    @property
    def free_parameters(self) -> dict[str, tuple[Parameter, ...]]:
        prior, own = self.timeline_prior, (tuple(columns.values()) for columns in self._columns)
        return dict(zip(self.structures, own, strict=True)) | {prior.name: (prior.parameter,)}

    def unpack(self, named: NamedParameters, preferences: FloatArray) -> Parameters:
        rules, prior = filled_rows(self.candidates, self._columns, named, self.reward_size), self.timeline_prior
        return Parameters(rules, _ordered(named, prior.name, [prior.parameter])[0], preferences)

    def name(self, parameters: Parameters) -> NamedParameters:
        prior, rows = self.timeline_prior, zip(self.structures, self._columns, parameters.rules.tolist(), strict=True)
        named = {owner: {each.name: row[column] for column, each in columns.items()} for owner, columns, row in rows}
        return named | {prior.name: {prior.parameter.name: parameters.prior}}


def filled_rows(
    structures: Sequence[Structure], free: Sequence[dict[int, Parameter]], named: NamedParameters, reward_size: float
) -> FloatArray:
    rows = rule_rows(structures, [[]] * len(structures), reward_size)
    for row, structure, columns in zip(rows, structures, free, strict=True):
        row[list(columns)] = _ordered(named, structure.name, list(columns.values()))
    return rows


def _ordered(named: NamedParameters, owner: str, parameters: Sequence[Parameter]) -> list[float]:
    """The owner's values in order, each checked against its bounds."""
    given, names = named.get(owner, {}), [parameter.name for parameter in parameters]
    for name in given.keys() - set(names):
        raise InputError(f"{owner} has no parameter '{name}'. {suggest(name, names)}")
    for parameter in parameters:
        if parameter.name not in given:
            raise InputError(f"{owner} needs a value for {parameter.name}.")
        if not parameter.low <= given[parameter.name] <= parameter.high:
            raise InputError(
                f"{owner}'s {parameter.name} is {given[parameter.name]:g}; "
                f"it must be from {parameter.low:g} to {parameter.high:g}."
            )
    return [given[name] for name in names]
