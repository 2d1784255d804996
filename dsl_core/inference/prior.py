"""Priors over timelines, as tables that the exact pass and the samplers walk alike."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.jit import helper, kernel
from dsl_core.learning.rule import Parameter

FORBIDDEN = -1


class Transitions(NamedTuple):
    """After n sessions, n_k of them under k, the chance of k is (pull * n_k + base[context, k]) / (pull * n + total).

    A timeline starts in context 0. With a pull, the context follows from the counts; without, from the last structure.
    """

    following: IntArray  # [context, structure]: the context afterwards, or FORBIDDEN
    base: FloatArray
    pull: int  # 1 or 0
    total: float


@dataclass(frozen=True)
class Prior:
    """A prior with one parameter, in which `base` is linear."""

    name: str  # the parameter's heading in files
    parameter: Parameter
    following: IntArray
    slope: FloatArray  # [context, structure]
    intercept: FloatArray | float = 0.0
    pull: int = 1

    def at(self, value: float) -> Transitions:
        return Transitions(self.following, self.intercept + self.slope * value, self.pull, value if self.pull else 1.0)


CONCENTRATION = Parameter("alpha", "readiness to switch", high=5.0, power=2)


def paper_prior(knows_origin: BoolArray) -> Prior:
    """The paper's equations 2 and 3. The context is the set of structures used so far, as bits."""
    bits = 1 << np.arange(len(knows_origin))
    contexts = np.arange(2 ** len(bits))[:, None]
    used = (contexts & bits) > 0
    closed = (used & knows_origin).any(axis=1, keepdims=True)
    sharing = np.where(closed, used, ~used)
    following = np.where(closed & ~used, FORBIDDEN, contexts | bits)
    shares = sharing / np.maximum(sharing.sum(axis=1, keepdims=True), 1)
    return Prior("crp", CONCENTRATION, following, shares)


def restaurant_prior(count: int) -> Prior:
    """The plain restaurant process on a fixed menu: every structure always has an equal share of the concentration."""
    return Prior("crp", CONCENTRATION, np.zeros((1, count), np.int64), np.full((1, count), 1 / count))


def sticky_prior(count: int) -> Prior:
    """Keep the last structure, or with some chance draw again from them all. The context is that structure, from 1."""
    last = np.vstack([np.full(count, 1 / count), np.eye(count)])
    following = np.tile(np.arange(1, count + 1), (count + 1, 1))
    return Prior(
        "sticky", Parameter("redraw", "readiness to switch", power=2), following, 1 / count - last, last, pull=0
    )


@helper
def chance(prior: Transitions, context: int, structure: int, uses: int, sessions: int) -> float:
    return (prior.pull * uses + prior.base[context, structure]) / (prior.pull * sessions + prior.total)


@helper
def log_prior(prior: Transitions, timeline: IntArray, counts: IntArray) -> float:
    """`counts` is room for one number for each structure."""
    for structure in range(len(counts)):
        counts[structure] = 0
    context, product, total = 0, 1.0, 0.0
    for session in range(len(timeline)):
        structure = timeline[session]
        product *= chance(prior, context, structure, counts[structure], session)
        context = prior.following[context, structure]
        if context == FORBIDDEN:
            return -math.inf
        counts[structure] += 1
        if product < 1e-200:
            total, product = total + math.log(product), 1.0
    return total + math.log(product)


def log_priors(prior: Transitions, timelines: IntArray) -> FloatArray:
    result = np.empty(len(timelines))
    _log_priors(prior, timelines, np.empty(prior.base.shape[1], np.int64), result)
    return result


@kernel
def _log_priors(prior: Transitions, timelines: IntArray, counts: IntArray, result: FloatArray) -> None:
    for index in range(len(timelines)):
        result[index] = log_prior(prior, timelines[index], counts)
