"""Inverse reinforcement learning: the reward at each node that makes a mouse's choices most likely.

The mouse is taken to maximise discounted reward plus the entropy of its choices. Leaving the maze ends a bout.
"""

from collections.abc import Sequence

import numpy as np

from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.arrays import FloatArray, IntArray
from dsl_core.mazes.labyrinth import FIRST_DEAD_END, NODES, parent
from dsl_core.values import Value

DISCOUNT = 0.9
RIDGE = 2.0  # a Gaussian prior on each node's reward, with standard deviation 0.7
STRETCH = 100
JUNCTIONS = np.arange(FIRST_DEAD_END)
DEAD_ENDS = np.arange(FIRST_DEAD_END, NODES)
ABOVE = (DEAD_ENDS - 1) // 2
NEXT = np.array([[parent(node), 2 * node + 1, 2 * node + 2] for node in range(FIRST_DEAD_END)])
Counts = list[list[list[int]]]  # [fold][junction][back, first child, second child]


class RewardMap(Value):
    reward: list[float]  # at nodes 0 to 126, then the outside
    held_out_loss: float | None  # fitted to every second stretch of steps and scored on the others, both ways round
    counts: Counts

    @property
    def peak(self) -> int:
        return int(np.argmax(self.reward[:NODES]))


class RewardMaps(Value):
    early: RewardMap  # the first half of the choices
    late: RewardMap


def reward_maps(trials: Trials) -> RewardMaps:
    fold = np.arange(len(trials.here)) // STRETCH % 2
    is_late, chosen = np.arange(len(fold)) >= trials.halfway, trials.is_choice
    counts = np.zeros((2, 2, FIRST_DEAD_END, 3), int)
    actions = (NEXT[trials.here[chosen]] == trials.there[chosen, None]).argmax(axis=1)
    np.add.at(counts, (is_late[chosen].astype(int), fold[chosen], trials.here[chosen], actions), 1)
    return RewardMaps(early=map_from(counts[0]), late=map_from(counts[1]))


def pooled_maps(maps: Sequence[RewardMaps]) -> RewardMaps:
    """One pair of maps for all of a cohort's choices."""
    early, late = (np.sum([getattr(each, half).counts for each in maps], axis=0) for half in ("early", "late"))
    return RewardMaps(early=map_from(early), late=map_from(late))


def map_from(counts: IntArray) -> RewardMap:
    scores = sum((counts[1 - fold] * log_policy(fit_reward(counts[fold]))[0]).sum() for fold in (0, 1))
    loss = -scores / counts.sum() if counts[0].any() and counts[1].any() else None
    return RewardMap(
        reward=fit_reward(counts.sum(axis=0)).round(4).tolist(), held_out_loss=loss, counts=counts.tolist()
    )


def log_policy(reward: FloatArray, worth: FloatArray | None = None) -> tuple[FloatArray, FloatArray]:
    """The soft-optimal policy at each junction, by Newton's method on the soft Bellman equation, and its transitions.

    `worth` is a first guess at each node's value, and is left holding the answer.
    """
    worth = np.zeros(NODES + 1) if worth is None else worth
    moves, backed_up = np.zeros((NODES + 1, NODES + 1)), np.zeros(NODES + 1)
    moves[DEAD_ENDS, ABOVE] = 1
    for _ in range(50):
        drive = reward + DISCOUNT * worth
        backed_up[JUNCTIONS], backed_up[DEAD_ENDS] = np.logaddexp.reduce(drive[NEXT], axis=1), drive[ABOVE]
        logs = drive[NEXT] - backed_up[JUNCTIONS, None]
        moves[JUNCTIONS[:, None], NEXT] = np.exp(logs)
        if np.abs(backed_up - worth).max() < 1e-8:
            break
        worth += np.linalg.solve(np.eye(NODES + 1) - DISCOUNT * moves, backed_up - worth)
    return logs, moves


def fit_reward(counts: IntArray) -> FloatArray:
    """Fisher scoring on the penalised likelihood, halving any step that does not improve it."""
    reward, worth = np.zeros(NODES + 1), np.zeros(NODES + 1)
    logs, moves = log_policy(reward, worth)
    best = (counts * logs).sum()
    for _ in range(50):
        slopes = np.linalg.inv(np.eye(NODES + 1) - DISCOUNT * moves)  # of reward + discounted worth, in the rewards
        centred = (slopes[NEXT] - (moves @ slopes)[JUNCTIONS, None]).reshape(-1, NODES + 1)
        expected = (counts.sum(axis=1, keepdims=True) * np.exp(logs)).ravel()
        gradient = counts.ravel() @ centred - RIDGE * reward
        step = np.linalg.solve(centred.T * expected @ centred + RIDGE * np.eye(NODES + 1), gradient)
        if gradient @ step < 1e-5:
            break
        for _ in range(30):
            logs, moves = log_policy(reward + step, worth)
            if (score := (counts * logs).sum() - RIDGE / 2 * (reward + step) @ (reward + step)) > best:
                break
            step /= 2
        reward, best = reward + step, score
    return reward
