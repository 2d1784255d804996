"""Cognitive activity-based credit assignment: an episode's reward is shared among its steps by their durations."""

import math

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.rule import Parameter, Rule, look


def learn(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    alpha, gamma, reward_size = parameters[0], parameters[1], parameters[-1]
    for index in range(first, end):
        step = steps[index]
        look(options, step.state, memory, seen, index - first)
        if step.ends_episode:
            reward = seconds = 0.0
            for past in range(step.episode_start, index + 1):
                reward += steps[past].reward
                seconds += steps[past].seconds
            credit_per_second = alpha * reward_size * reward / seconds
            for past in range(step.episode_start, index + 1):
                memory[steps[past].value] += credit_per_second * steps[past].seconds
    if closing:
        for value in range(len(memory)):
            memory[value] *= 1 - gamma / math.sqrt(closing)


RULE = Rule(
    "coaca",
    "repeats what paid off",
    (Parameter("alpha", "learning rate", power=3, typical=0.07), Parameter("gamma", "forgetting between sessions")),
    learn,
)
