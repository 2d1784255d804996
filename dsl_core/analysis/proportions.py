"""Intervals for proportions."""

import math

from dsl_core.values import Value

Z95 = 1.959963984540054


class Share(Value):
    """A proportion with Wilson's 95% interval."""

    value: float
    low: float
    high: float
    count: int  # independent observations behind it


def share_of(proportion: float, count: int) -> Share:
    shrink = 1 + Z95**2 / count
    middle = (proportion + Z95**2 / (2 * count)) / shrink
    spread = Z95 * math.sqrt(proportion * (1 - proportion) / count + Z95**2 / (4 * count**2)) / shrink
    low, high = min(max(middle - spread, 0.0), proportion), max(min(middle + spread, 1.0), proportion)
    return Share(value=proportion, low=low, high=high, count=count)
