"""Model-based learning: learn what each option pays and where it leads, and plan one sweep deeper after each path."""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.rule import Parameter, Rule, best_value, look, note_error
from dsl_core.learning.world import BLOCKS, note_outcome, plan


def learn(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    alpha, gamma, reward_size = parameters[0], parameters[1], parameters[-1]
    values = (len(memory) - len(options)) // BLOCKS
    worth = memory[BLOCKS * values :]
    for index in range(first, end):
        look(options, steps[index].state, memory, seen, index - first)
        note_error(seen, index - first, note_outcome(steps, index, options, memory, values, alpha, reward_size))
        if steps[index].ends_path:
            for state in range(len(options)):
                worth[state] = best_value(options, state, memory)
            plan(memory, values, worth, gamma)


RULE = Rule(
    "model",
    "plans ahead",
    (
        Parameter("alpha", "learning rate", power=3, typical=0.05),
        Parameter("gamma", "weight of later rewards", typical=0.8),
    ),
    learn,
    memory_size=lambda values, states: BLOCKS * values + states,
    scales_with_reward=True,
)
