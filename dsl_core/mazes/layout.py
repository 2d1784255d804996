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
    if {"left", "right"} <= exits.keys():  # turn the drawing so that they are where their names say
        across = points[names.index("right")] - points[names.index("left")]
        points = points @ np.array([across, across[::-1] * [-1, 1]]).T / np.linalg.norm(across).clip(1e-9)
        points[:, 1] *= 1 if points[names.index("left"), 1] >= 0 else -1
    return {name: (x, y) for name, (x, y) in zip(names, points.round(2).tolist(), strict=True)}
