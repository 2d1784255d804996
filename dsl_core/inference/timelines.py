"""Weighted sets of timelines, one in each row of an array."""

import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.inference.model import Belief, Model
from dsl_core.inference.prior import log_priors

FORGOTTEN = 20.0  # nats below the best timeline
Rows = TypeVar("Rows", bound=NDArray[Any])


def distinct(rows: NDArray[Any]) -> tuple[IntArray, IntArray]:
    """Where each distinct row first stands, and for every row, which of those it is."""
    as_one = np.ascontiguousarray(rows).view(f"V{rows.shape[1] * rows.itemsize}")[:, 0]
    _, first, group = np.unique(as_one, return_index=True, return_inverse=True)
    return first, group


def is_new(rows: IntArray, known: IntArray) -> BoolArray:
    first, group = distinct(np.vstack([known, rows]))
    return first[group[len(known) :]] >= len(known)


def handed(model: Model, timeline: IntArray, sessions: BoolArray, structure: int) -> IntArray | None:
    """Give sessions to a structure. Where the prior lets no new structure enter late, it gets the first one too."""
    changed = np.where(sessions, structure, timeline).astype(np.int8)
    if not model.allows(changed):
        changed[0] = structure
    return changed if model.allows(changed) else None


def neighbours(model: Model, timeline: IntArray, appeal: FloatArray, most: int) -> IntArray:
    """The timeline, then those that hand over a single session, by their appeal."""
    others = np.where(np.arange(appeal.shape[1]) == timeline[:, None], 0, appeal)
    sessions, structures = np.divmod(np.argsort(-others, axis=None, kind="stable")[:most], appeal.shape[1])
    changed = np.tile(timeline, (len(sessions), 1))
    changed[np.arange(len(sessions)), sessions] = structures
    prior = model.prior.at(0.5)
    late = np.isinf(log_priors(prior, changed))
    changed[late, 0] = structures[late]
    found = np.vstack([timeline, changed[np.isfinite(log_priors(prior, changed))]])
    return found[np.sort(distinct(found)[0])]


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
