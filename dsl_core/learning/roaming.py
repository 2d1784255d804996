"""A simulated mouse's session in the labyrinth, with water that moves between ports."""

import math
from typing import NamedTuple

from dsl_core.arrays import FloatArray, IntArray, RowArray
from dsl_core.jit import helper, kernel
from dsl_core.learning.curiosity import bonuses, freeze, update
from dsl_core.mazes.labyrinth import FIRST_DEAD_END, OUTSIDE
from dsl_core.records.record import OTHER


class Mouse(NamedTuple):
    alpha: float
    gamma: float
    novelty: float  # alpha times its weight
    uncertainty: float
    epsilon: float
    decay: float
    is_greedy: bool  # outside its lapses it takes the best action, where otherwise it draws from the softmax
    by_last_paid: bool  # its layer is the last port that paid, not the active one
    prior: float
    ports: IntArray
    tables: FloatArray  # [live or frozen, layer, value]
    counts: FloatArray  # arrivals, passages
    place: IntArray  # the active port's index, the last paid port's, and the trials so far


@helper
def _choose(mouse: Mouse, values: FloatArray, options: RowArray, node: int, lapse: float, uniform: float) -> int:
    if node >= FIRST_DEAD_END:
        return 0
    if lapse < mouse.epsilon * mouse.decay ** mouse.place[2]:
        return int(3 * uniform)
    a, b, c = values[options[node, 0].value], values[options[node, 1].value], values[options[node, 2].value]
    top = max(a, b, c)
    if mouse.is_greedy:
        a, b, c = 1.0 * (a == top), 1.0 * (b == top), 1.0 * (c == top)
    else:
        a, b, c = math.exp(a - top), math.exp(b - top), math.exp(c - top)
    return (uniform * (a + b + c) >= a) + (uniform * (a + b + c) >= a + b)


@kernel
def roam(mouse: Mouse, options: RowArray, uniforms: FloatArray, rows: IntArray) -> None:
    """Fill `rows` with start, path, reward and goal. A trial is a bout or, with several ports, ends at a reward."""
    node, has_ports = 0, len(mouse.ports) > 1
    for row in range(len(rows)):
        goal = mouse.ports[mouse.place[0]]
        rows[row, 0], rows[row, 1], rows[row, 2], rows[row, 3] = node, OTHER, 0, goal
        if node == OUTSIDE:
            node = 0
            continue
        layer = mouse.place[1 if mouse.by_last_paid else 0]
        option = _choose(mouse, mouse.tables[1, layer], options, node, uniforms[row, 0], uniforms[row, 1])
        chosen = options[node, option]
        is_paid = chosen.site == goal
        novelty, uncertainty = bonuses(mouse.counts[0], mouse.counts[1], chosen.site, chosen.path, mouse.prior)
        gain = mouse.alpha * is_paid + mouse.novelty * novelty + mouse.uncertainty * uncertainty
        update(mouse.tables[0, layer], options, node, option, gain, mouse.alpha, mouse.gamma)
        rows[row, 1], rows[row, 2], node = chosen.path, is_paid, chosen.site
        if is_paid and has_ports:
            mouse.place[1] = mouse.place[0] + 1
            mouse.place[0] = (mouse.place[0] + 1 + int(uniforms[row, 2] * (len(mouse.ports) - 1))) % len(mouse.ports)
        is_last = row + 1 == len(rows) or (row + 2 == len(rows) and node == OUTSIDE)
        if is_last or (is_paid if has_ports else node == OUTSIDE):
            freeze(mouse.tables[0], mouse.tables[1])
            mouse.place[2] += 1
