"""The settings of a fit, and parameters by name."""

from collections.abc import Mapping, Sequence
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError, suggest
from dsl_core.inference.model import Parameters, Search, rule_rows
from dsl_core.inference.prior import Prior, paper_prior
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

    @model_validator(mode="after")
    def _check_parameters(self) -> Self:
        if self.parameters is not None:
            self.unpack(self.parameters, np.zeros(0))
        return self

    @property
    def carry_overs(self) -> tuple[CarryOverName, ...]:
        return ("shared", "separate") if self.carry_over == "both" else (self.carry_over,)

    @property
    def candidates(self) -> list[Structure]:
        return [structure_named(name) for name in PAPER_STRUCTURES]

    @property
    def timeline_prior(self) -> Prior:
        return paper_prior(np.array([structure.map.origins > 0 for structure in self.candidates]))

    @property
    def free_parameters(self) -> dict[str, tuple[Parameter, ...]]:
        prior = self.timeline_prior
        return {each.name: each.rule.parameters for each in self.candidates} | {prior.name: (prior.parameter,)}

    def unpack(self, named: NamedParameters, preferences: FloatArray) -> Parameters:
        *rules, (prior,) = ordered(named, self.free_parameters)
        return Parameters(rule_rows(self.candidates, rules, self.reward_size), prior, preferences)

    def name(self, parameters: Parameters) -> NamedParameters:
        rows = [*parameters.rules.tolist(), [parameters.prior]]
        return {
            owner: {parameter.name: row[index] for index, parameter in enumerate(free)}
            for (owner, free), row in zip(self.free_parameters.items(), rows, strict=True)
        }


def ordered(named: NamedParameters, wanted: Mapping[str, Sequence[Parameter]]) -> list[list[float]]:
    """The wanted parameters in order, each checked against its bounds."""
    rows = []
    for owner, parameters in wanted.items():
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
        rows.append([given[name] for name in names])
    return rows
