"""What a planning rule knows of the maze: for each value's option, its reward, its discount and where it leads.

Its memory holds four blocks with one number for each value (the values, then those three), and then its own numbers.
"""

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.jit import helper

BLOCKS = 4


@helper
def note_outcome(
    steps: RowArray, index: int, options: RowArray, memory: FloatArray, values: int, alpha: float, reward_size: float
) -> float:
    """Learn what a step's option does. Returns the error in the reward that was expected of it."""
    step = steps[index]
    reward, discount, leads_to = values + step.value, 2 * values + step.value, 3 * values + step.value
    error = step.discount * reward_size * step.reward - memory[reward]
    memory[reward] += alpha * error
    memory[discount] += (alpha if memory[leads_to] else 1.0) * (step.discount - memory[discount])
    memory[leads_to] = options[step.state, step.option].following + 1  # 0 means never taken
    return error


@helper
def plan(memory: FloatArray, values: int, worth: FloatArray, gamma: float) -> None:
    """Value each option that has been taken by its reward and the `worth` of the state it leads to."""
    for value in range(values):
        if memory[3 * values + value]:
            ahead = worth[int(memory[3 * values + value]) - 1]
            memory[value] = memory[values + value] + gamma * memory[2 * values + value] * ahead
