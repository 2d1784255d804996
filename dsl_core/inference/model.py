"""What is being fitted, what the two carry-overs have in common, and the settings of the search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol, Self

import numpy as np
from pydantic import Field

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.prior import Prior, log_priors
from dsl_core.learning.learners import Learners
from dsl_core.learning.rule import Parameter
from dsl_core.learning.structures import Structure
from dsl_core.values import Value

PREFERENCE = Parameter("preference", "fixed pull of a leg", low=-8.0, high=8.0)
REWARD = Parameter("reward_size", "size of a reward", low=0.1, high=50.0, power=2)


class Search(Value):
    """With `starts=1` and `extra_moves=0` this is the paper's plain algorithm."""

    particles: int = Field(default=30, ge=2, le=300)
    look_ahead: int = Field(default=5, ge=1, le=20)  # sessions that ancestor sampling looks at
    starts: int = Field(default=8, ge=1, le=100)  # timelines that EM starts from; more are added if they disagree
    extra_moves: int = Field(default=200, ge=0, le=10_000)  # Metropolis moves after each sweep


class Parameters(NamedTuple):
    rules: FloatArray  # [structure, parameter]; the last column is the reward size
    prior: float
    preferences: FloatArray  # one for each of the maze's; all 0 in the paper's model

    def with_rule(self, structure: int, row: FloatArray) -> Self:
        rules = self.rules.copy()
        rules[structure] = row
        return self._replace(rules=rules)


def free_parameters(structure: Structure, fits_reward_size: bool) -> dict[int, Parameter]:
    """By their columns in the structure's row."""
    own = dict(enumerate(structure.rule.parameters))
    return own | {-1: REWARD} if fits_reward_size and structure.rule.scales_with_reward else own


def rule_rows(structures: Sequence[Structure], values: Sequence[Sequence[float]], reward_size: float) -> FloatArray:
    rows = np.zeros((len(structures), 1 + max(len(structure.rule.parameters) for structure in structures)))
    for row, own in zip(rows, values, strict=True):
        row[: len(own)], row[-1] = own, reward_size
    return rows


@dataclass(frozen=True)
class Model:
    learners: Learners
    prior: Prior
    reward_size: float
    preference_count: int  # how many path preferences the maze has
    fits_preferences: bool = False
    fits_reward_size: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.learners.session_count, len(self.learners.structures)

    def allows(self, timeline: IntArray) -> bool:
        return bool(np.isfinite(log_priors(self.prior.at(0.5), timeline[None].astype(np.int8))[0]))

    @cached_property
    def _free(self) -> list[dict[int, Parameter]]:
        return [free_parameters(structure, self.fits_reward_size) for structure in self.learners.structures]

    def free(self, structure: int) -> tuple[Parameter, ...]:
        return tuple(self._free[structure].values())

    def row_at(self, structure: int, position: list[float], like: FloatArray) -> FloatArray:
        """A structure's parameters at a position in the unit cube."""
        row = like.copy()
        for (column, parameter), at in zip(self._free[structure].items(), position, strict=False):
            row[column] = parameter.at(at)
        return row

    def position_of(self, structure: int, row: FloatArray) -> list[float]:
        return [parameter.position(float(row[column])) for column, parameter in self._free[structure].items()]

    def first_guess(self) -> Parameters:
        structures = self.learners.structures
        middles = [[parameter.at(0.4) for parameter in structure.rule.parameters] for structure in structures]
        rules = rule_rows(structures, middles, self.reward_size)
        return Parameters(rules, self.prior.parameter.at(0.5), np.zeros(self.preference_count))


class Belief(NamedTuple):
    """The outcome of an E-step."""

    log_likelihood: float  # log p(all sessions), summed over timelines
    posterior: FloatArray  # [session, structure]: p(structure in that session | all sessions)
    timelines: IntArray  # likely timelines, the best first
    weights: FloatArray  # their probabilities, summing to 1

    @property
    def timeline(self) -> IntArray:
        """The most probable structure in each session."""
        return self.posterior.argmax(axis=1)


def certain_of(timeline: IntArray, structure_count: int) -> Belief:
    return Belief(-np.inf, np.eye(structure_count)[timeline], timeline[None].astype(np.int8), np.ones(1))


class CarryOver(Protocol):
    """What structures learn while they are not in charge decides how each of these is worked out."""

    model: Model
    is_stochastic: bool  # True if E-steps are noisy, so that EM must average them

    def expect(self, parameters: Parameters, before: Belief, effort: int) -> Belief:
        """The E-step. `effort` is 1 while many starts are alive, and more for the last few."""

    def settle(self, parameters: Parameters, before: Belief) -> tuple[Belief, bool]:
        """A final E-step, as thorough as needed, and whether that was thorough enough."""

    def objective(self, structure: int, belief: Belief, effort: int) -> Callable[[FloatArray], float] | None:
        """That structure's part of the M-step: its expected log-likelihood. None if it has no sessions."""

    def likelihood(self, belief: Belief) -> Callable[[Parameters], float]:
        """The log-likelihood at parameters near those of the belief."""

    def alternatives(self, parameters: Parameters, belief: Belief) -> FloatArray:
        """[session, structure]: the session's log-likelihood under each structure, after the likeliest past."""


def appeal_of(alternatives: FloatArray) -> FloatArray:
    """How worthwhile each label is to try. It falls off slowly: a label 20 nats behind can win them back later."""
    behind = alternatives.max(axis=1, keepdims=True) - alternatives
    return 1 / (1 + np.minimum(behind / 8, 20) ** 3)
