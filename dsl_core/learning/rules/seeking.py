"""Rules for the labyrinth's timeline: Q-learning on water, novelty or uncertainty alone, and no learning at all."""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.curiosity import NOVELTY, UNCERTAINTY, WATER, seek
from dsl_core.learning.rule import Parameter, Rule, look


def for_water(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    seek(WATER, steps, first, end, options, parameters, memory, seen)


def for_novelty(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    seek(NOVELTY, steps, first, end, options, parameters, memory, seen)


def for_uncertainty(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    seek(UNCERTAINTY, steps, first, end, options, parameters, memory, seen)


def for_nothing(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    for index in range(first, end):
        look(options, steps[index].state, memory, seen, index - first)


PARAMETERS = (
    Parameter("alpha", "learning rate", power=3, typical=0.2),
    Parameter("gamma", "weight of later rewards", high=0.999, typical=0.9),
    Parameter("weight", "pull of the reward, times the learning rate", low=0.0, high=20.0, power=3, typical=1.0),
)
RULE = [
    Rule(name, plain, PARAMETERS, learn, memory_size=lambda values, states: 2 * values + states, labyrinth_only=True)
    for name, plain, learn in (
        ("water", "goes for water", for_water),
        ("novelty", "explores for novelty", for_novelty),
        ("uncertainty", "reduces its uncertainty", for_uncertainty),
    )
] + [Rule("biases", "follows its turning biases alone", (), for_nothing, labyrinth_only=True)]
