"""A successor representation: learn which states usually follow each state, and apart from that, what states pay."""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.learning.rule import Parameter, Rule, look, note_error
from dsl_core.learning.world import BLOCKS, note_outcome, plan


def learn(
    steps: RowArray, first: int, end: int, closing: int,
    options: RowArray, parameters: FloatArray, memory: FloatArray, seen: FloatArray,
) -> None:  # fmt: skip
    alpha, gamma, reward_size = parameters[0], parameters[1], parameters[-1]
    states = len(options)
    values = (len(memory) - states * (states + 2)) // BLOCKS
    own = memory[BLOCKS * values :]
    worth, pays, follows = own[:states], own[states : 2 * states], own[2 * states :]  # worth = follows @ pays
    for index in range(first, end):
        step = steps[index]
        look(options, step.state, memory, seen, index - first)
        note_error(seen, index - first, note_outcome(steps, index, options, memory, values, alpha, reward_size))
        here, there = int(step.state), options[step.state, step.option].following
        change = alpha * (step.discount * reward_size * step.reward - pays[here])
        pays[here] += change
        total = 0.0
        for state in range(states):
            worth[state] += follows[state * states + here] * change
            target = (state == here) + gamma * step.discount * follows[there * states + state]
            follows[here * states + state] += alpha * (target - follows[here * states + state])
            total += follows[here * states + state] * pays[state]
        worth[here] = total
        plan(memory, values, worth, gamma)


RULE = Rule(
    "successor",
    "learns where choices usually lead",
    (
        Parameter("alpha", "learning rate", power=3, typical=0.05),
        Parameter("gamma", "weight of later rewards", typical=0.8),
    ),
    learn,
    memory_size=lambda values, states: BLOCKS * values + states * (states + 2),
    scales_with_reward=True,
)
