"""Habit: in each state, values move towards the choice just made, whatever it earned."""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.rule import Parameter, Rule, look


def learn(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    alpha, strength = parameters[0], parameters[1]
    for index in range(first, end):
        step = steps[index]
        look(options, step.state, memory, seen, index - first)
        for option in range(options.shape[1]):
            if options[step.state, option].on_offer:
                memory[options[step.state, option].value] *= 1 - alpha
        memory[step.value] += alpha * strength


RULE = Rule(
    "habit",
    "repeats its choices, whatever they earn",
    (
        Parameter("alpha", "learning rate", power=3, typical=0.2),
        Parameter("strength", "pull of a full habit", high=10.0, typical=2.5),
    ),
    learn,
)
