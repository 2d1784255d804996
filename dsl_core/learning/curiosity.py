"""Q-learning on water and on two curiosity bonuses. Fits, the simulator and the timeline all use these updates."""

import math

from dsl_core.arrays import BoolArray, FloatArray, IntArray, RowArray
from dsl_core.jit import helper, kernel
from dsl_core.learning.rule import best_value, look, note_error
from dsl_core.learning.softmax import score_choices
from dsl_core.mazes.labyrinth import NODES, OUTSIDE
from dsl_core.mazes.maps import NONE

WATER, NOVELTY, UNCERTAINTY = range(3)


@kernel
def surprise(passages: float, prior: float) -> float:
    """How far one more passage moves the Dirichlet world model's prediction: the KL divergence."""
    own, total = prior + passages, NODES * prior + passages
    return (own + 1) / (total + 1) * math.log1p(1 / own) - math.log1p(1 / total)


@kernel
def uncertainty_after(passages: float, prior: float) -> float:
    return surprise(passages, prior) / surprise(0.0, prior)


@helper
def bonuses(arrivals: FloatArray, passages: FloatArray, node: int, path: int, prior: float) -> tuple[float, float]:
    """Count one more step, and return its novelty and its uncertainty. Both are 1 the first time."""
    arrivals[node] += 1
    passages[path] += 1
    return 1 / math.sqrt(arrivals[node]), uncertainty_after(passages[path] - 1, prior)


@helper
def update(
    values: FloatArray, options: RowArray, state: int, option: int, gain: float, alpha: float, gamma: float
) -> None:
    """`gain` is alpha times the step's reward; where alpha is tiny, only that product is determined."""
    chosen = options[state, option]
    ahead = 0.0 if chosen.site == OUTSIDE else best_value(options, chosen.following, values)
    values[chosen.value] += gain + alpha * (gamma * ahead - values[chosen.value])


@helper
def freeze(live: FloatArray, frozen: FloatArray) -> None:
    for layer in range(len(live)):
        for value in range(live.shape[1]):
            frozen[layer, value] = live[layer, value]


@kernel
def tally_rewards(steps: RowArray, options: RowArray, prior: float, counts: FloatArray, rewards: FloatArray) -> None:
    """[step, source]. They do not depend on the fitted parameters, so they are worked out once."""
    for index in range(len(steps)):
        chosen = options[steps[index].state, steps[index].option]
        rewards[index, WATER] = steps[index].reward
        rewards[index, NOVELTY], rewards[index, UNCERTAINTY] = bonuses(
            counts[0], counts[1], chosen.site, chosen.path, prior
        )


@kernel
def replay_trials(
    steps: RowArray, options: RowArray, layers: IntArray, ends_trial: BoolArray, rewards: FloatArray, is_frozen: bool,
    alpha: float, gamma: float, novelty: float, uncertainty: float,
    tables: FloatArray, bias: FloatArray, seen: FloatArray,
) -> float:  # fmt: skip
    """The log-likelihood of the steps. `tables` is [live or frozen, layer, value], and starts at 0.

    If frozen, a trial is scored by the table as it stood before that trial. Otherwise each step sees all earlier ones.
    """
    live, shown = tables[0], tables[1 if is_frozen else 0]
    for index in range(len(steps)):
        step = steps[index]
        look(options, step.state, shown[layers[index]], seen, index)
        gain = (
            alpha * rewards[index, WATER]
            + novelty * rewards[index, NOVELTY]
            + uncertainty * rewards[index, UNCERTAINTY]
        )
        update(live[layers[index]], options, step.state, step.option, gain, alpha, gamma)
        if is_frozen and ends_trial[index]:
            freeze(live, shown)
    return score_choices(steps, 0, len(steps), bias, seen)


@helper
def seek(
    source: int,
    steps: RowArray,
    first: int,
    end: int,
    options: RowArray,
    parameters: FloatArray,
    memory: FloatArray,
    seen: FloatArray,
) -> None:
    """A learning rule that values one source alone. Its memory is the values, the arrivals and the passages."""
    alpha, gamma, weight = parameters[0], parameters[1], parameters[2]
    values = (len(memory) - len(options)) // 2
    arrivals, passages = memory[2 * values :], memory[values : 2 * values]
    for index in range(first, end):
        step = steps[index]
        look(options, step.state, memory, seen, index - first)
        chosen, reward = options[step.state, step.option], step.reward
        if source != WATER and chosen.site != NONE:
            novelty, uncertainty = bonuses(arrivals, passages, chosen.site, chosen.path, 1.0)
            reward = novelty if source == NOVELTY else uncertainty
        before = memory[step.value]
        update(memory, options, step.state, step.option, weight * reward, alpha, gamma)
        note_error(seen, index - first, (memory[step.value] - before) / alpha)
