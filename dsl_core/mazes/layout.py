"""Where to draw the places of a maze whose file does not say."""

import numpy as np


def spread_out(exits: dict[str, list[str]]) -> dict[str, tuple[float, float]]:
    """Stress majorisation: distances on the page come close to distances in moves."""
    from scipy.sparse.csgraph import shortest_path

    names = list(exits)
    wanted = shortest_path(np.array([[there in exits[here] for there in names] for here in names]), directed=False)
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    turns = 2 * np.pi * np.arange(len(names)) / len(names)
    points = np.column_stack([np.sin(turns), np.cos(turns)])
    for _ in range(150):
        apart = points[:, None] - points
        points = (apart * (wanted / np.linalg.norm(apart, axis=2).clip(1e-9))[..., None]).mean(axis=1)
    return {name: (x, y) for name, (x, y) in zip(names, points.round(2).tolist(), strict=True)}
