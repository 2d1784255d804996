"""Put a session's rows in the order of their trial numbers or times."""

import numpy as np

from dsl_core.arrays import FloatArray, IntArray

SHORTEST_RUN = 3
LEAST_INTERLEAVING = 4


def order_by(keys: FloatArray) -> IntArray | None:
    """The rows in order, or None if the keys do not settle it: some are missing, or equal and out of order."""
    if (np.diff(keys) >= 0).all():
        return np.arange(len(keys))
    order = np.argsort(keys, kind="stable")
    return order if (np.diff(keys[order]) > 0).all() else None


def restart_in(keys: FloatArray) -> int | None:
    """Where a clock seems to have started again. Sorting would shuffle two recordings into each other."""
    run = np.append(0, np.cumsum(np.diff(keys) < 0))
    lengths = np.bincount(run)
    switches = np.count_nonzero(np.diff(run[np.argsort(keys, kind="stable")]))
    is_restart = lengths.min() >= SHORTEST_RUN and switches >= len(lengths) - 1 + LEAST_INTERLEAVING
    return int(lengths[0]) if is_restart else None
