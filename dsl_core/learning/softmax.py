"""The log-likelihood of a run of choices, written so that every loop uses vector instructions."""

import math

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.jit import helper

PENALTY = -1e12  # stands in for the likelihood once values have overflowed; optimisers need a finite number
NOT_ON_OFFER = -1e300
FACTORS_PER_LOG = 128  # so many sums of up to 250 options cannot overflow when multiplied


@helper
def exp_below_zero(x: float) -> float:
    """exp(x) to 2e-14 for x <= 0, as the 64th power of a Taylor series. numba's own exp takes one number at a time."""
    y = max(x, -40.0) / 64
    y = 1 + y * (
        1 + y * (1 / 2 + y * (1 / 6 + y * (1 / 24 + y * (1 / 120 + y * (1 / 720 + y * (1 / 5040 + y / 40320))))))
    )
    for _ in range(6):
        y *= y
    return y


@helper
def score_choices(steps: RowArray, first: int, end: int, bias: FloatArray, seen: FloatArray) -> float:
    """`seen` is [option, step - first], with two more rows to work in; `bias` is [option, step]."""
    count, width = end - first, bias.shape[0]
    top, total = seen[-1], seen[-2]
    for index in range(count):
        top[index], total[index] = NOT_ON_OFFER, 0.0
    for option in range(width):
        values, added = seen[option], bias[option, first:end]
        for index in range(count):
            values[index] += added[index]
            top[index] = max(top[index], values[index])
    for option in range(width):
        values = seen[option]
        for index in range(count):
            total[index] += exp_below_zero(values[index] - top[index])
    score = 0.0
    for index in range(count):
        score += seen[steps[first + index].option, index] - top[index]
    for block in range(0, count, FACTORS_PER_LOG):
        product, factors = 1.0, total[block : min(block + FACTORS_PER_LOG, count)]
        for index in range(len(factors)):
            product *= factors[index]
        score -= math.log(product)
    return score if score > PENALTY else PENALTY
