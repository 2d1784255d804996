"""A drawing of the maze, with arrows for where the animal is likely to go."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import plotly.graph_objects as go

from dsl_core.arrays import FloatArray
from dsl_core.figures import style
from dsl_core.figures.style import Part
from dsl_core.mazes.maze import Maze

HEIGHT = 300
FAINTEST = 0.02  # less likely moves get no arrow
MOST_LABELS = 30


def maze_figure(
    maze: Maze, start: int | None = None, chances: Sequence[float] = (), colour: str = style.BLUE
) -> go.Figure:
    """`chances` has the probability of each of the maze's paths; those from the site `start` are drawn."""
    flows: dict[tuple[str, str], float] = defaultdict(float)
    table: list[Sequence[object]] = [["path", "probability"]]
    for path, chance in zip(maze.paths, chances, strict=False):
        if path.start == start:
            table.append([" ".join(path.route), chance])
            for move in pairwise(path.route):
                flows[move] += chance
    size = float(np.ptp(np.array(list(maze.positions.values())), axis=0).max()) or 1.0
    arrows = []
    for move, flow in flows.items():
        if flow >= FAINTEST:
            stroke, label = _arrow(maze, move, flow, size, colour)
            arrows += [stroke, label] if len(maze.exits[move[0]]) > 1 or flow < 0.995 else [stroke]
    return drawing(
        maze, [corridors(maze, 22 if len(maze.exits) <= MOST_LABELS else 7), *arrows, _places(maze, start)], table
    )


def drawing(maze: Maze, traces: list[Part], table: list[Sequence[object]], height: int = HEIGHT) -> go.Figure:
    points = np.array([*maze.positions.values(), *(corner for each in maze.corners.values() for corner in each)])
    margin = (0.16 if len(maze.positions) <= MOST_LABELS else 0.05) * (np.ptp(points, axis=0).max() or 1.0)
    (left, bottom), (right, top) = points.min(axis=0) - margin, points.max(axis=0) + margin
    hidden = {"visible": False, "fixedrange": True, "constrain": "domain"}
    return style.figure(
        traces,
        height,
        table,
        xaxis=hidden | {"range": [left, right]},
        yaxis=hidden | {"range": [bottom, top], "scaleanchor": "x"},
        showlegend=False,
        hovermode="closest",
    )


def corridors(maze: Maze, width: float = 22) -> Part:
    moves = sorted({min((here, there), (there, here)) for here, exits in maze.exits.items() for there in exits})
    x, y = zip(*(point for move in moves for point in (*_course(maze, move).tolist(), (None, None))), strict=True)
    return {
        "type": "scatter",
        "mode": "lines",
        "x": x,
        "y": y,
        "line": {"width": width, "color": style.GREY},
        "opacity": 0.22,
        "hoverinfo": "skip",
    }


def _course(maze: Maze, move: tuple[str, str]) -> FloatArray:
    corners = maze.corners.get(" ".join(move)) or maze.corners.get(" ".join(move[::-1]), ())[::-1]
    return np.array([maze.positions[move[0]], *corners, maze.positions[move[1]]], float)


def _arrow(maze: Maze, move: tuple[str, str], flow: float, size: float, colour: str) -> list[Part]:
    """Along the corridor, keeping right so that the two directions stay apart."""
    points = _course(maze, move)
    lengths = np.linalg.norm(np.diff(points, axis=0), axis=1, keepdims=True).clip(1e-9)
    along = np.diff(points, axis=0) / lengths
    right = along @ np.array([[0, -1], [1, 0]])
    before, after = np.vstack([right[:1], right]), np.vstack([right, right[-1:]])
    points += 0.018 * size * (before + after) / (1 + (before * after).sum(axis=1, keepdims=True)).clip(0.5)
    points[0] += along[0] * min(0.08 * size, 0.3 * lengths[0, 0])
    points[-1] -= along[-1] * min(0.08 * size, 0.3 * lengths[-1, 0])
    longest = int(lengths.argmax())
    label = points[longest : longest + 2].mean(axis=0) + 0.085 * size * right[longest]
    head = {"symbol": "arrow", "angleref": "previous", "size": [0] * (len(points) - 1) + [9 + 8 * flow], "opacity": 1}
    stroke = {
        "line": {"width": 1 + 5 * flow, "color": colour, "backoff": 6},
        "marker": head | {"color": colour, "line": {"width": 0}},
    }
    return [
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": points[:, 0].tolist(),
            "y": points[:, 1].tolist(),
            "hoverinfo": "skip",
        }
        | stroke,
        {
            "type": "scatter",
            "mode": "text",
            "x": [label[0]],
            "y": [label[1]],
            "text": [f"{flow:.0%}"],
            "hoverinfo": "skip",
        },
    ]


def _places(maze: Maze, start: int | None) -> Part:
    names, (x, y) = list(maze.positions), zip(*maze.positions.values(), strict=True)
    first = None if start is None else maze.sites[start]
    fills = ["#35b58f" if name == first else "#8fd1bd" if name in maze.sites else "#b8c0cc" for name in names]
    return {
        "type": "scatter",
        "mode": "markers+text" if len(names) <= MOST_LABELS else "markers",
        "x": x,
        "y": y,
        "text": [style.plain(name) for name in names],
        "textposition": [_label_side(name, height, y) for name, height in zip(names, y, strict=True)],
        "marker": {
            "size": 28 if len(names) <= MOST_LABELS else 6,
            "color": fills,
            "line": {"width": 1, "color": style.GREY},
        },
        "textfont": {"color": ["#10151c" if len(name) <= 3 else style.INK for name in names]},
        "hoverinfo": "text",
    }


def _label_side(name: str, height: float, heights: Sequence[float]) -> str:
    if len(name) <= 3:
        return "middle center"
    return "bottom center" if height < (min(heights) + max(heights)) / 2 else "top center"
