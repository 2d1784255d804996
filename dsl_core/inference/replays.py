"""Replays under `separate`, each done once.

A structure's values depend only on the sessions it was given. So its replays form a tree, with a node for each
list of sessions, and all particles, sweeps and proposals at the same parameters share that tree.
"""

import math
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, FloatArray, IntArray
from dsl_core.errors import InputError
from dsl_core.inference.prior import Transitions, log_prior
from dsl_core.jit import helper, kernel
from dsl_core.learning.learners import Arrays, replay

TREE_BYTES = 24_000_000  # a full tree is cleared and grows again
MAX_TREE_BYTES = 4_000_000_000  # reserved for the worst case; particles mostly coincide, so little is touched
NO_NODE = -1


class Tree(NamedTuple):
    """Node k, for each structure k, is that structure before any session."""

    parameters: FloatArray  # [structure, parameter]
    memory: FloatArray  # [node]: the values after its last session
    score: FloatArray  # [node]: the log-likelihood of its last session
    session: IntArray
    child: IntArray
    sibling: IntArray
    size: IntArray  # one number: the nodes in use
    nodes: IntArray  # [structure]: room for a walk down the tree
    counts: IntArray  # [structure]: room for the prior
    table_rows: int  # above 0, nothing is replayed: `score` holds a sessions-by-structures table after the roots


def new_tree(arrays: Arrays, parameters: FloatArray, at_least: int) -> Tree:
    """`at_least` is the most nodes that one operation may add."""
    width = int(arrays.memory_size.max())
    if 8 * width * at_least > MAX_TREE_BYTES:
        raise InputError(
            "These structures need too much memory to learn separately in this maze. "
            "Choose the shared carry-over, fewer particles or a smaller map."
        )
    return _allocate(parameters, max(at_least, TREE_BYTES // (8 * width + 20)), width, 0)


def table_tree(parameters: FloatArray, session_count: int) -> Tree:
    """For sampling under `shared`, where a session's likelihood does not depend on the timeline."""
    return _allocate(parameters, session_count * len(parameters), 0, session_count)


def _allocate(parameters: FloatArray, room: int, width: int, table_rows: int) -> Tree:
    size = len(parameters) + room
    memory = np.empty((size, width))
    memory[: len(parameters)] = 0.0
    session, child, sibling = (np.empty(size, np.int32) for _ in range(3))
    nodes, counts = np.empty((2, len(parameters)), np.int64)
    tree = Tree(
        parameters.copy(),
        memory,
        np.empty(size),
        session,
        child,
        sibling,
        np.zeros(1, np.int64),
        nodes,
        counts,
        table_rows,
    )
    clear(tree)
    return tree


@kernel
def clear(tree: Tree) -> None:
    tree.size[0] = len(tree.parameters)
    for structure in range(len(tree.parameters)):
        tree.child[structure] = NO_NODE


@helper
def make_room(tree: Tree, nodes: int) -> None:
    if tree.size[0] + nodes > len(tree.score):
        clear(tree)


@kernel
def _grow(arrays: Arrays, tree: Tree, structure: int, node: int, session: int) -> int:
    child = tree.size[0]
    tree.size[0] += 1
    memory, before = tree.memory[child], tree.memory[node]
    for index in range(arrays.memory_size[structure]):
        memory[index] = before[index]
    tree.score[child] = replay(arrays, structure, session, tree.parameters[structure], memory)
    tree.session[child], tree.child[child], tree.sibling[child] = session, NO_NODE, tree.child[node]
    tree.child[node] = child
    return child


@helper
def advance(arrays: Arrays, tree: Tree, structure: int, node: int, session: int) -> int:
    """The node reached by giving one more session to the structure at `node`."""
    if tree.table_rows:
        return (session + 1) * len(tree.parameters) + structure
    child = np.int64(tree.child[node])
    while child != NO_NODE and tree.session[child] != session:
        child = np.int64(tree.sibling[child])
    return int(child) if child != NO_NODE else _grow(arrays, tree, np.int64(structure), np.int64(node), session)  # type: ignore[arg-type]


@helper
def log_joint(arrays: Arrays, tree: Tree, prior: Transitions, timeline: IntArray, floor: float) -> float:
    """log p(timeline, all sessions), or minus infinity as soon as it is known to be below `floor`."""
    total = log_prior(prior, timeline, tree.counts)
    make_room(tree, len(timeline))
    for structure in range(len(tree.nodes)):
        tree.nodes[structure] = structure
    for session in range(len(timeline)):
        if total <= floor:
            return -math.inf
        structure = timeline[session]
        tree.nodes[structure] = advance(arrays, tree, structure, tree.nodes[structure], session)
        total += tree.score[tree.nodes[structure]]
    return total


@kernel
def score_timelines(arrays: Arrays, tree: Tree, prior: Transitions, timelines: IntArray, scores: FloatArray) -> None:
    for index in range(len(timelines)):
        scores[index] = log_joint(arrays, tree, prior, timelines[index], -math.inf)


@kernel
def score_shares(
    arrays: Arrays, tree: Tree, structure: int, parameters: FloatArray, shares: BoolArray, scores: FloatArray
) -> None:
    """For each row of `shares`, the log-likelihood of the marked sessions if the structure has just those."""
    for index in range(len(parameters)):
        tree.parameters[structure, index] = parameters[index]
    clear(tree)
    for index in range(len(shares)):
        make_room(tree, shares.shape[1])
        node, total = structure, 0.0
        for session in range(shares.shape[1]):
            if shares[index, session]:
                node = advance(arrays, tree, structure, node, session)
                total += tree.score[node]
        scores[index] = total


@kernel
def score_alternatives(arrays: Arrays, tree: Tree, timeline: IntArray, scores: FloatArray) -> None:
    """[session, structure]: the session's log-likelihood under each structure, after the timeline's earlier ones."""
    make_room(tree, scores.size)
    for structure in range(len(tree.nodes)):
        tree.nodes[structure] = structure
    for session in range(len(timeline)):
        for structure in range(len(tree.nodes)):
            node = advance(arrays, tree, structure, tree.nodes[structure], session)
            scores[session, structure] = tree.score[node]
            if structure == timeline[session]:
                tree.nodes[structure] = node
