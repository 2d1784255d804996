"""Discounted reinforcement learning: Q-learning in continuous time, with traces that last an episode."""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.rule import Parameter, Rule, best_value, look, note_error
from dsl_core.mazes.maps import NONE

FADED = 1e-16  # a smaller trace is lost in rounding


def learn(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    alpha, decay, reward_size = parameters[0], parameters[1], parameters[-1]
    for index in range(first, end):
        step = steps[index]
        look(options, step.state, memory, seen, index - first)
        ahead = 0.0 if step.ahead == NONE else best_value(options, step.ahead, memory)
        error = step.discount * (reward_size * step.reward + ahead) - memory[step.value]
        note_error(seen, index - first, error)
        change = alpha * error
        memory[step.value] += change
        # Walking back through the episode gives each earlier step its trace, without a table of traces.
        trace, past = 1.0, index - 1
        while past >= step.episode_start and trace > FADED:
            trace *= decay * steps[past].discount
            memory[steps[past].value] += change * trace
            past -= 1


RULE = Rule(
    "drl",
    "predicts reward",
    (Parameter("alpha", "learning rate", power=3, typical=0.05), Parameter("lambda", "credit to earlier choices")),
    learn,
    runaway=1000.0,
    scales_with_reward=True,
)
