"""Weighted sets of timelines, one in each row of an array."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.model import Belief

FORGOTTEN = 20.0  # nats below the best timeline
Rows = TypeVar("Rows", bound=NDArray[Any])


def distinct(rows: NDArray[Any]) -> tuple[IntArray, IntArray]:
    """Where each distinct row first stands, and for every row, which of those it is."""
    as_one = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    _, first, group = np.unique(as_one, return_index=True, return_inverse=True)
    return first, group


def pooled(rows: Rows, weights: FloatArray) -> tuple[Rows, FloatArray]:
    """Each distinct row once, with its weights added up, the heaviest first."""
    first, group = distinct(rows)
    totals = np.bincount(group, weights)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
    return rows[first[order]], totals[order]  # type: ignore[return-value]


def log_sum(scores: FloatArray) -> float:
    top = float(scores.max())
    return top + math.log(np.exp(scores - top).sum())


def marginals(timelines: IntArray, weights: FloatArray, structure_count: int) -> FloatArray:
    return np.stack([np.einsum("i,ij->j", weights, timelines == each) for each in range(structure_count)], axis=1)


def weighed(timelines: IntArray, scores: FloatArray, structure_count: int) -> Belief:
    """The belief that the distinct timelines give, from their exact log p(timeline, all sessions)."""
    kept = np.flatnonzero(scores >= scores.max() - FORGOTTEN)
    kept = kept[distinct(timelines[kept])[0]]
    kept = kept[np.argsort(-scores[kept], kind="stable")]
    weights = np.exp(scores[kept] - scores[kept[0]])
    weights /= weights.sum()
    return Belief(log_sum(scores[kept]), marginals(timelines[kept], weights, structure_count), timelines[kept], weights)


def blended(old: Belief, new: Belief, step: float) -> Belief:
    """The paper's equation 11: a running average of noisy E-steps."""
    weights = np.concatenate([(1 - step) * old.weights, step * new.weights])
    timelines, weights = pooled(np.vstack([old.timelines, new.timelines]), weights)
    kept = weights > 1e-3 * weights[0]
    posterior = (1 - step) * old.posterior + step * new.posterior
    return Belief(new.log_likelihood, posterior, timelines[kept], weights[kept] / weights[kept].sum())
