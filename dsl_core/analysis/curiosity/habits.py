"""Predictors that count: the Markov baseline, turning biases, and each junction's own habits.

Each predicts a step from earlier steps only.
"""

import numpy as np

from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.arrays import FloatArray, IntArray
from dsl_core.inference.optimise import climb
from dsl_core.mazes.labyrinth import NODES, OUTSIDE, level, parent, turns_right

LEVEL = np.array([level(node) for node in range(NODES + 1)])
IS_RIGHT = np.array([0 < node < NODES and turns_right(parent(node), node) for node in range(NODES + 1)])


def counted_before(contexts: IntArray, actions: IntArray) -> FloatArray:
    """[step, action]: how often each action has followed this step's context at earlier steps."""
    order = np.argsort(contexts, kind="stable")
    taken = np.eye(3)[actions[order]]
    before = taken.cumsum(axis=0) - taken
    counts = np.empty_like(before)
    counts[order] = before - before[np.searchsorted(contexts[order], contexts[order])]
    return counts


def previous(trials: Trials, nodes: IntArray) -> IntArray:
    """The node one step earlier; the outside at a bout's start."""
    return np.where(np.roll(trials.ends_bout, 1), OUTSIDE, np.roll(nodes, 1))


def scores_of(trials: Trials, chances: FloatArray) -> FloatArray:
    return np.log(chances[np.arange(len(chances)), trials.steps["option"]]) * trials.is_choice


def _shares(counts: FloatArray) -> FloatArray:
    return counts / counts.sum(axis=1, keepdims=True)


def _after_the_same_nodes(trials: Trials) -> FloatArray:
    """[step, option]: counts of what has followed the last three nodes, the present one included."""
    last = previous(trials, trials.here)
    contexts = (previous(trials, last) * (NODES + 1) + last) * (NODES + 1) + trials.here
    return counted_before(contexts, trials.steps["option"].astype(np.int64))


def markov(trials: Trials) -> FloatArray:
    return _shares(1 + _after_the_same_nodes(trials))


def turning(trials: Trials) -> FloatArray:
    """[step, option], pooled over junctions of one depth that are reached in one way: by the stem or by a bar,
    and after turning back or not.

    An action is going back, or out by the stem; or taking the bar on the same side as the last turn, or the other.
    """
    here, last = trials.here, previous(trials, trials.here)
    by_bar = (last > here) & (last != OUTSIDE)
    side = np.where(by_bar, IS_RIGHT[last], IS_RIGHT[here])
    leads_to = trials.options["site"][trials.steps["state"]]
    is_up = (leads_to < here[:, None]) | (leads_to == OUTSIDE)
    actions = np.where(is_up, 0, 1 + (IS_RIGHT[leads_to] != side[:, None]))
    taken = actions[np.arange(len(here)), trials.steps["option"]]
    way = 4 * LEVEL[here] + 2 * by_bar + (previous(trials, last) == here)
    return np.take_along_axis(_shares(1 + counted_before(way, taken)), actions, axis=1)


def habits(trials: Trials, biases: FloatArray, count: int) -> FloatArray:
    """[step, option]: what the mouse has done at this junction, reached this way, with `biases` as the prior.

    How many visits the prior is worth is fitted to the first `count` steps.
    """
    own = _after_the_same_nodes(trials)

    def at(position: list[float]) -> FloatArray:
        return _shares(own + 10 ** (3 * position[0]) * biases)

    return at(climb(lambda position: float(scores_of(trials, at(position))[:count].sum()), [0.3], 0.01)[0])
