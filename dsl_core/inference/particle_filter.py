"""The conditional particle filter with ancestor sampling: the paper's Algorithm A3."""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.prior import FORBIDDEN, Transitions, chance
from dsl_core.inference.replays import Tree, advance, make_room
from dsl_core.jit import helper, kernel
from dsl_core.learning.learners import Arrays


class Swarm(NamedTuple):
    """Particles as they stand before each session. The last one follows the reference timeline."""

    node: IntArray  # [session, particle, structure]: its place in the tree of replays
    uses: IntArray  # [session, particle, structure]
    context: IntArray  # [session, particle]
    parent: IntArray  # [session, particle]
    label: IntArray  # [session, particle]: the structure it gives that session
    log_weight: FloatArray  # [particle]
    odds: FloatArray  # room for a draw among particles
    parent_odds: FloatArray
    proposal: FloatArray  # room for a draw among structures


def nodes_needed(session_count: int, structure_count: int, particles: int, look_ahead: int) -> int:
    return session_count * particles * (structure_count + min(look_ahead, session_count))


class Particles(NamedTuple):
    timelines: IntArray
    weights: FloatArray  # they sum to 1
    log_evidence: float  # without a reference, the log of an unbiased estimate of p(all sessions)


def sweep(
    arrays: Arrays, tree: Tree, prior: Transitions, reference: IntArray | None,
    particles: int, look_ahead: int, rng: np.random.Generator,
) -> Particles:  # fmt: skip
    """With no reference timeline, this is the plain particle filter."""
    sessions, structures = arrays.bounds.shape[1] - 1, len(tree.parameters)
    reference = np.empty(0, np.int8) if reference is None else reference
    node, uses = np.zeros((2, sessions + 1, particles, structures), np.int64)
    node[0] = np.arange(structures)
    context, parent, label = np.zeros((3, sessions + 1, particles), np.int64)
    log_weight, odds, parent_odds = np.zeros((3, particles))
    swarm = Swarm(node, uses, context, parent, label, log_weight, odds, parent_odds, np.empty(structures))
    timelines = np.empty((particles, sessions), np.int8)
    needed = nodes_needed(sessions, structures, particles, look_ahead)
    uniforms = rng.random((sessions, particles, 2))
    log_evidence = _sweep(arrays, tree, prior, reference, look_ahead, needed, uniforms, swarm, timelines)
    weights = np.exp(log_weight - log_weight.max())
    return Particles(timelines, weights / weights.sum(), log_evidence)


@helper
def _accumulate(log_weights: FloatArray, odds: FloatArray) -> float:
    """Write running sums of the weights to `odds`, and return the log of their total."""
    top, total = -math.inf, 0.0
    for value in log_weights:
        top = max(top, value)
    for index in range(len(odds)):
        total += math.exp(log_weights[index] - top)
        odds[index] = total
    return top + math.log(total)


@helper
def pick(running_sums: FloatArray, uniform: float) -> int:
    low, high, target = 0, len(running_sums) - 1, uniform * running_sums[-1]
    while low < high:
        middle = (low + high) // 2
        low, high = (low, middle) if running_sums[middle] > target else (middle + 1, high)
    return low


@helper
def _look_ahead(
    arrays: Arrays, tree: Tree, prior: Transitions, swarm: Swarm,
    session: int, particle: int, reference: IntArray, look_ahead: int,
) -> float:  # fmt: skip
    """Equation 13: how well the reference's next sessions follow this particle's past.

    Only the likelihood is cut short. The prior is followed to the end, or the joined timeline might be forbidden.
    """
    for structure in range(len(tree.nodes)):
        tree.nodes[structure] = swarm.node[session, particle, structure]
        tree.counts[structure] = swarm.uses[session, particle, structure]
    context, total = swarm.context[session, particle], 0.0
    for later in range(session, len(reference)):
        structure = reference[later]
        if prior.following[context, structure] == FORBIDDEN:
            return -math.inf
        if later < session + look_ahead:
            tree.nodes[structure] = advance(arrays, tree, structure, tree.nodes[structure], later)
            total += tree.score[tree.nodes[structure]]
            total += math.log(chance(prior, context, structure, tree.counts[structure], later))
            tree.counts[structure] += 1
        context = prior.following[context, structure]
    return total


@kernel
def _sweep(
    arrays: Arrays, tree: Tree, prior: Transitions, reference: IntArray,
    look_ahead: int, needed: int, uniforms: FloatArray, swarm: Swarm, timelines: IntArray,
) -> float:  # fmt: skip
    make_room(tree, needed)
    particles, structures = swarm.node.shape[1:]
    log_evidence, is_conditional = 0.0, len(reference) > 0
    _accumulate(swarm.log_weight, swarm.odds)
    for session in range(len(uniforms)):
        if is_conditional:
            for particle in range(particles):
                ahead = _look_ahead(arrays, tree, prior, swarm, session, particle, reference, look_ahead)
                swarm.parent_odds[particle] = swarm.log_weight[particle] + ahead
            _accumulate(swarm.parent_odds, swarm.parent_odds)
        for particle in range(particles):
            follows_reference = is_conditional and particle == particles - 1
            parent = pick(swarm.parent_odds if follows_reference else swarm.odds, uniforms[session, particle, 0])
            nodes, uses = swarm.node[session, parent], swarm.uses[session, parent]
            context = swarm.context[session, parent]
            for structure in range(structures):  # equation 12, the locally optimal proposal
                swarm.proposal[structure] = -math.inf
                if prior.following[context, structure] != FORBIDDEN:
                    score = tree.score[advance(arrays, tree, structure, nodes[structure], session)]
                    swarm.proposal[structure] = score + math.log(
                        chance(prior, context, structure, uses[structure], session)
                    )
                swarm.node[session + 1, particle, structure] = nodes[structure]
                swarm.uses[session + 1, particle, structure] = uses[structure]
            swarm.log_weight[particle] = _accumulate(swarm.proposal, swarm.proposal)
            label = reference[session] if follows_reference else pick(swarm.proposal, uniforms[session, particle, 1])
            swarm.node[session + 1, particle, label] = advance(arrays, tree, label, nodes[label], session)
            swarm.uses[session + 1, particle, label] += 1
            swarm.context[session + 1, particle] = prior.following[context, label]
            swarm.parent[session, particle], swarm.label[session, particle] = parent, label
        log_evidence += _accumulate(swarm.log_weight, swarm.odds) - math.log(particles)
    for particle in range(particles):
        line = particle
        for session in range(len(uniforms) - 1, -1, -1):
            timelines[particle, session] = swarm.label[session, line]
            line = swarm.parent[session, line]
    return log_evidence
