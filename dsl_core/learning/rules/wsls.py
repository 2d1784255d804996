"""Win-stay/lose-shift: in each state, lean towards the last choice made there if its path paid, and away if not."""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.rule import Parameter, Rule, look


def learn(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    stay, shift = parameters[0], parameters[1]
    for index in range(first, end):
        step = steps[index]
        look(options, step.state, memory, seen, index - first)
        if step.ends_path:
            for past in range(step.path_start, index + 1):
                for option in range(options.shape[1]):
                    memory[options[steps[past].state, option].value] = 0.0
                memory[steps[past].value] = stay if step.reward else -shift


RULE = Rule(
    "wsls",
    "stays after a win, shifts after a loss",
    (
        Parameter("stay", "pull to repeat a win", high=8.0, power=2, typical=2.0),
        Parameter("shift", "push to leave a loss", high=8.0, power=2, typical=1.0),
    ),
    learn,
)
