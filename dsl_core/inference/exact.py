"""Sum over every timeline, given a sessions-by-structures table of log-likelihoods.

The prior depends only on how often each structure has been used, so a forward-backward pass over count vectors
is exact. Each state's mass is scaled by the best likelihood that any allowed future could have. As prior chances
are at most 1, the scaled mass bounds all that the state can add, which is what makes pruning provable.
"""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.prior import FORBIDDEN, Transitions, chance
from dsl_core.jit import helper, kernel

MAX_STATES = 2_000_000  # about 150 MB for four structures, touched only as needed
QUICK_STATES_PER_SESSION = 1_500
QUICK_BEAM = 1e-9  # a quick pass drops moves this much weaker than the session's strongest
NEGLIGIBLE = 1e-7  # the share of the likelihood that an exact pass may provably leave out
PRUNED = -1
LAST_KEY = np.iinfo(np.int64).max


class Smoothing(NamedTuple):
    log_likelihood: float  # log p(all sessions)
    posterior: FloatArray  # [session, structure]: p(structure in that session | all sessions)
    log_left_out: float  # an upper bound on the log of the likelihood that pruning dropped

    @property
    def is_exact(self) -> bool:
        return self.log_left_out - self.log_likelihood < math.log(NEGLIGIBLE)


class Lattice(NamedTuple):
    """The states before session i are first[i] to first[i + 1], sorted by key."""

    first: IntArray
    key: IntArray  # the counts, in bit fields
    context: IntArray
    forward: FloatArray
    backward: FloatArray
    weight: FloatArray  # [state, structure]: of that move
    child: IntArray  # [state, structure]: the state it leads to, or PRUNED
    best_future: FloatArray  # [session, context]
    gain: FloatArray  # [context, structure]: room for the present session's scaled likelihoods
    cursor: IntArray  # [structure]: room for merging


def is_countable(session_count: int, prior: Transitions) -> bool:
    """Whether a vector of counts fits in a key."""
    return prior.pull * session_count.bit_length() * prior.base.shape[1] < 63


class ExactPass:
    def __init__(self, session_count: int, prior: Transitions) -> None:
        contexts, structures = prior.base.shape
        most = math.comb(session_count + structures, structures) if prior.pull else session_count * contexts + 1
        size = min(most + structures, MAX_STATES)
        self._bits = session_count.bit_length() if prior.pull else 0
        self._lattice = Lattice(
            np.zeros(session_count + 2, np.int64),
            np.empty(size, np.int64),
            np.empty(size, np.int32),
            np.empty(size),
            np.empty(size),
            np.empty((size, structures)),
            np.empty((size, structures), np.int32),
            np.empty((session_count + 1, contexts)),
            np.empty((contexts, structures)),
            np.empty(structures, np.int64),
        )

    def quick_likelihood(self, scores: FloatArray, prior: Transitions) -> float:
        return _forward(self._lattice, scores, prior, self._bits, QUICK_BEAM, -math.inf, QUICK_STATES_PER_SESSION)[0]

    def quick(self, scores: FloatArray, prior: Transitions) -> Smoothing:
        """A pass over the strongest states only: a lower bound, and nearly always exact."""
        return self._smooth(scores, prior, QUICK_BEAM, -math.inf, QUICK_STATES_PER_SESSION)

    def smooth(self, scores: FloatArray, prior: Transitions) -> Smoothing:
        """A pass that drops only what provably cannot matter, unless it would need more than MAX_STATES."""
        quick = self.quick(scores, prior)
        if quick.is_exact:
            return quick
        floor = quick.log_likelihood + math.log(NEGLIGIBLE / self._lattice.weight.size)
        full = self._smooth(scores, prior, 0.0, floor, MAX_STATES)
        return full if full.is_exact or full.log_likelihood > quick.log_likelihood else self.quick(scores, prior)

    def draw(self, count: int, rng: np.random.Generator) -> IntArray:
        """Timelines drawn from the posterior of the last `quick` or `smooth`."""
        lattice = self._lattice
        states = np.zeros(count, np.int64)
        timelines = np.empty((count, len(lattice.first) - 2), np.int8)
        for session in range(timelines.shape[1]):
            children = lattice.child[states]
            totals = np.where(
                children == PRUNED, 0.0, lattice.weight[states] * lattice.backward[children.clip(0)]
            ).cumsum(1)
            timelines[:, session] = (totals > rng.random((count, 1)) * totals[:, -1:]).argmax(axis=1)
            states = children[np.arange(count), timelines[:, session]]
        return timelines

    def _smooth(self, scores: FloatArray, prior: Transitions, beam: float, floor: float, widest: int) -> Smoothing:
        log_likelihood, log_left_out = _forward(self._lattice, scores, prior, self._bits, beam, floor, widest)
        posterior = np.zeros_like(scores)
        _backward(self._lattice, posterior)
        return Smoothing(log_likelihood, posterior / posterior.sum(axis=1, keepdims=True), log_left_out)


@helper
def _bound_futures(lattice: Lattice, scores: FloatArray, prior: Transitions) -> None:
    best = lattice.best_future
    for context in range(best.shape[1]):
        best[-1, context] = 0.0
    for session in range(len(scores) - 1, -1, -1):
        for context in range(best.shape[1]):
            top = -math.inf
            for structure in range(scores.shape[1]):
                after = prior.following[context, structure]
                if after != FORBIDDEN:
                    top = max(top, scores[session, structure] + best[session + 1, after])
            best[session, context] = top


@helper
def _weigh_moves(
    lattice: Lattice, scores: FloatArray, prior: Transitions, bits: int, session: int
) -> tuple[float, float]:
    """Fill in the weights of one session's moves. Returns the strongest flow and the sum of all."""
    best, strongest, total = lattice.best_future, 0.0, 0.0
    for context in range(len(lattice.gain)):
        lattice.gain[context, 0] = -1.0  # not worked out yet
    for state in range(lattice.first[session], lattice.first[session + 1]):
        context = lattice.context[state]
        if lattice.gain[context, 0] < 0:
            for structure in range(scores.shape[1]):
                after = prior.following[context, structure]
                regret = scores[session, structure] + best[session + 1, after] - best[session, context]
                lattice.gain[context, structure] = 0.0 if after == FORBIDDEN else math.exp(min(regret, 0.0))
        for structure in range(scores.shape[1]):
            uses = (lattice.key[state] >> (bits * structure)) & ((1 << bits) - 1)
            weight = chance(prior, context, structure, uses, session) * lattice.gain[context, structure]
            lattice.weight[state, structure], lattice.child[state, structure] = weight, PRUNED
            strongest = max(strongest, weight * lattice.forward[state])
            total += weight * lattice.forward[state]
    return strongest, total


@helper
def _merge_moves(lattice: Lattice, prior: Transitions, bits: int, session: int, least: float, limit: int) -> bool:
    """Make the next session's states from the moves with a flow above `least`; False if they would pass `limit`.

    Adding one use of a structure keeps keys in order, so this is a merge of sorted lists, one for each structure.
    """
    end, cursor = lattice.first[session + 1], lattice.cursor
    made = end
    for structure in range(len(cursor)):
        cursor[structure] = lattice.first[session]
    while True:
        key, via = LAST_KEY, 0
        for structure in range(len(cursor)):
            state = cursor[structure]
            while state < end and lattice.forward[state] * lattice.weight[state, structure] <= least:
                lattice.child[state, structure] = PRUNED
                state += 1
            cursor[structure] = state
            if state < end:
                reached = lattice.key[state] + (1 << (bits * structure)) if prior.pull else structure
                if reached < key:
                    key, via = reached, structure
        if key == LAST_KEY:
            lattice.first[session + 2] = made
            return True
        state = cursor[via]
        if made == end or lattice.key[made - 1] != key:
            if made == limit:
                return False
            lattice.key[made], lattice.forward[made] = key, 0.0
            lattice.context[made] = prior.following[lattice.context[state], via]
            made += 1
        lattice.forward[made - 1] += lattice.forward[state] * lattice.weight[state, via]
        lattice.child[state, via] = made - 1
        cursor[via] += 1


@kernel
def _forward(
    lattice: Lattice, scores: FloatArray, prior: Transitions, bits: int, beam: float, floor: float, widest: int
) -> tuple[float, float]:
    _bound_futures(lattice, scores, prior)
    lattice.first[1], lattice.key[0], lattice.context[0], lattice.forward[0] = 1, 0, 0, 1.0
    scale, left_out = lattice.best_future[0, 0], -math.inf
    for session in range(len(scores)):
        first, end = lattice.first[session], lattice.first[session + 1]
        strongest, total = _weigh_moves(lattice, scores, prior, bits, session)
        least = min(max(beam * strongest, math.exp(floor - scale)), strongest / 2)
        remaining = len(scores) - session
        room = len(lattice.key) - end
        limit = end + (room if len(lattice.key) < MAX_STATES else min(widest, room // remaining))
        while not _merge_moves(lattice, prior, bits, session, least, limit):
            least = min(max(least * 10, strongest * 1e-30), (least + strongest) / 2)
        dropped = 0.0
        for state in range(first, end):
            for structure in range(scores.shape[1]):
                if lattice.child[state, structure] == PRUNED:
                    dropped += lattice.forward[state] * lattice.weight[state, structure]
        if dropped > 0:
            more = scale + math.log(dropped)
            left_out = max(left_out, more) + math.log1p(math.exp(-abs(left_out - more)))
        kept = total - dropped
        for state in range(first, end):
            for structure in range(scores.shape[1]):
                lattice.weight[state, structure] /= kept
        for state in range(end, lattice.first[session + 2]):
            lattice.forward[state] /= kept
        scale += math.log(kept)
    return scale, left_out


@kernel
def _backward(lattice: Lattice, posterior: FloatArray) -> None:
    for state in range(lattice.first[-2], lattice.first[-1]):
        lattice.backward[state] = 1.0
    for session in range(len(posterior) - 1, -1, -1):
        for state in range(lattice.first[session], lattice.first[session + 1]):
            total = 0.0
            for structure in range(posterior.shape[1]):
                child = lattice.child[state, structure]
                if child != PRUNED:
                    onward = lattice.weight[state, structure] * lattice.backward[child]
                    posterior[session, structure] += lattice.forward[state] * onward
                    total += onward
            lattice.backward[state] = total
