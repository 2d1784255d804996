"""Metropolis moves on whole timelines, each scored exactly.

A filter judges a session by the sessions up to it, or a few beyond. Under `separate`, who learns from a session can
matter dozens of sessions later, and only a move that is scored to the end can see that.
"""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.particle_filter import pick
from dsl_core.inference.prior import Transitions
from dsl_core.inference.replays import Tree, log_joint
from dsl_core.jit import helper, kernel
from dsl_core.learning.learners import Arrays

HOPELESS = 25.0  # nats below the chain's timeline; a proposal that far down would be taken once in 7e10 tries
SWAP_SHARE = 0.1


class Chains(NamedTuple):
    timelines: IntArray  # the starts, then every proposal
    scores: FloatArray  # log p(timeline, all sessions), or minus infinity if hopeless
    visits: FloatArray  # the number of moves after which a chain stood there


def run_chains(
    arrays: Arrays, tree: Tree, prior: Transitions, starts: IntArray,
    appeal: FloatArray, moves: int, rng: np.random.Generator, heat: float = 1.0,
) -> Chains:  # fmt: skip
    """`moves` moves from each start. `appeal` is [session, structure]: how often to propose that label there.

    Above a heat of 1, chains cross valleys to other peaks, and their visits no longer follow the posterior.
    """
    size = len(starts) * (moves + 1)
    chains = Chains(np.empty((size, starts.shape[1]), np.int8), np.empty(size), np.zeros(size))
    chains.timelines[: len(starts)] = starts
    _run(arrays, tree, prior, appeal, appeal.cumsum(), heat, rng.random((len(starts), moves, 6)), chains)
    return chains


@helper
def _relabel(timeline: IntArray, appeal: FloatArray, running_sums: FloatArray, uniforms: FloatArray) -> float:
    """Give one to three sessions a new label. Returns how much likelier the reverse proposal is."""
    ratio = 1.0
    for change in range(1 if uniforms[1] < 0.5 else 2 if uniforms[1] < 0.85 else 3):
        session, label = divmod(pick(running_sums, uniforms[2 + change]), appeal.shape[1])
        ratio *= appeal[session, timeline[session]] / appeal[session, label]
        timeline[session] = label
    return ratio


@helper
def _swap(timeline: IntArray, structures: int, uniforms: FloatArray) -> None:
    """Swap two labels everywhere, or on one side of a session. The move is its own reverse."""
    one = int(uniforms[1] * structures)
    other = (one + 1 + int(uniforms[2] * (structures - 1))) % structures
    cut = int(uniforms[3] * len(timeline))
    for session in range(cut if uniforms[4] > 0.8 else 0, cut if uniforms[4] < 0.2 else len(timeline)):
        label = timeline[session]
        timeline[session] = other if label == one else one if label == other else label


@kernel
def _run(
    arrays: Arrays, tree: Tree, prior: Transitions,
    appeal: FloatArray, running_sums: FloatArray, heat: float, uniforms: FloatArray, chains: Chains,
) -> None:  # fmt: skip
    made = len(uniforms)
    for chain in range(len(uniforms)):
        here = chain
        chains.scores[here] = log_joint(arrays, tree, prior, chains.timelines[here], -math.inf)
        for move in range(uniforms.shape[1]):
            draws, proposal, ratio = uniforms[chain, move], chains.timelines[made], 1.0
            for session in range(len(proposal)):
                proposal[session] = chains.timelines[here, session]
            if draws[0] < SWAP_SHARE:
                _swap(proposal, appeal.shape[1], draws)
            else:
                ratio = _relabel(proposal, appeal, running_sums, draws)
            chains.scores[made] = log_joint(arrays, tree, prior, proposal, chains.scores[here] - HOPELESS)
            if draws[5] < ratio * math.exp((chains.scores[made] - chains.scores[here]) / heat):
                here = made
            chains.visits[here] += 1
            made += 1
