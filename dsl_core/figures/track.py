"""An animal's track, with the zones drawn over it."""

from collections.abc import Mapping, Sequence

import numpy as np
import plotly.graph_objects as go

from dsl_core.arrays import FloatArray
from dsl_core.figures.style import BLUE, GREEN, GREY, RED, SERIES, Part, axis, faint, figure, plain

MOST_POINTS = 6_000
Zones = Mapping[str, Sequence[Sequence[float]]]


def track_figure(
    positions: FloatArray,
    landmarks: FloatArray,
    zones: Zones,
    flagged: Mapping[str, FloatArray],
    is_y_down: bool,
    tool: str,
) -> go.Figure:
    """`flagged` has the positions that the file itself puts in each place. `tool` is the shape that dragging draws."""
    traces = [_dots(positions, "Track", faint(GREY, 0.55))]
    traces += [_dots(each, plain(place), SERIES[at % len(SERIES)]) for at, (place, each) in enumerate(flagged.items())]
    if len(landmarks):
        traces.append(
            _dots(landmarks, "Points that keep still", RED) | {"marker": {"symbol": "x", "size": 8, "color": RED}}
        )
    drawing = {"dragmode": tool, "newshape": {"line": {"color": BLUE, "width": 2}}, "showlegend": len(traces) > 1}
    return _plan(traces, np.vstack([positions, landmarks]), zones, is_y_down, 520, drawing)


def stretch_figure(positions: FloatArray, stretch: FloatArray, zones: Zones, is_y_down: bool) -> go.Figure:
    """One path's part of the track, over the whole."""
    x, y = _thinned(stretch).T.tolist()
    traces = [
        _dots(positions[:: len(positions) // 1500 + 1], "Track", faint(GREY, 0.25)) | {"showlegend": False},
        {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": {"color": RED, "width": 2}, "name": "This path"},
        {
            "type": "scatter",
            "mode": "markers",
            "x": x[:1],
            "y": y[:1],
            "marker": {"color": GREEN, "size": 11},
            "name": "Its start",
        },
    ]
    return _plan(traces, positions, zones, is_y_down, 340, {})


def _thinned(positions: FloatArray) -> FloatArray:
    return positions[:: len(positions) // MOST_POINTS + 1].round(4)


def _dots(positions: FloatArray, name: str, colour: str) -> Part:
    x, y = _thinned(positions).T.tolist()
    return {"type": "scatter", "mode": "markers", "x": x, "y": y, "name": name, "marker": {"size": 4, "color": colour}}


def _zone(outline: Sequence[Sequence[float]]) -> Part:
    x, y = zip(*outline, outline[0], strict=True)
    look = {"fill": "toself", "fillcolor": faint(BLUE, 0.14), "line": {"color": BLUE, "width": 1.5}}
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "showlegend": False} | look


def _plan(
    traces: list[Part], positions: FloatArray, zones: Zones, is_y_down: bool, height: int, more: Part
) -> go.Figure:
    """The view depends on the track alone, so it keeps still while zones are drawn."""
    low, high = (positions.min(axis=0), positions.max(axis=0)) if len(positions) else (np.zeros(2), np.ones(2))
    margin = 0.12 * max(*(high - low), 1e-6)
    across, up = np.column_stack([low - margin, high + margin]).tolist()
    labels = [
        {
            "x": x,
            "y": y,
            "text": plain(place),
            "showarrow": False,
            "yanchor": "bottom",
            "bgcolor": BLUE,
            "font": {"color": "#ffffff"},
        }
        for place, outline in zones.items()
        for x, y in [(np.mean(outline, axis=0)[0], (min if is_y_down else max)(corner[1] for corner in outline))]
    ]
    return figure(
        [*traces, *map(_zone, zones.values())],
        height,
        [("place", "x", "y"), *((place, *corner) for place, outline in zones.items() for corner in outline)],
        xaxis=axis("x", range=across, fixedrange=not more),
        yaxis=axis("y", range=up[::-1] if is_y_down else up, scaleanchor="x", fixedrange=not more),
        annotations=labels,
        hovermode=False,
        **more,
    )
