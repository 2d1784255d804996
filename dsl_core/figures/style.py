"""The look that all figures share. Backgrounds are clear and colours are mid-toned, so they suit light and dark."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

import plotly.graph_objects as go

from dsl_core.learning.rules import RULES
from dsl_core.learning.structures import structure_named
from dsl_core.mazes.maps import MAPS
from dsl_core.records.record import SessionName

Part = dict[str, Any]  # a trace, an axis or a layout

# Okabe and Ito's colour-blind-safe palette.
ORANGE, SKY, GREEN, YELLOW = "#e69f00", "#56b4e9", "#009e73", "#d9c922"
BLUE, RED, PINK = "#0072b2", "#d55e00", "#cc79a7"
GREY, GRID, INK = "#8a94a3", "rgba(138,148,163,0.22)", "#3d4757"
STRUCTURE_COLOURS = {"coaca-place": ORANGE, "coaca-origin": PINK, "drl-place": SKY, "drl-origin": BLUE}
STRUCTURE_COLOURS |= {
    "water-place": BLUE,
    "novelty-place": ORANGE,
    "uncertainty-place": GREEN,
    "biases-place": "#b8c0cc",
}
SERIES = (GREEN, SKY, RED, ORANGE, PINK, BLUE, YELLOW)
RULE_HUES = (ORANGE, BLUE, GREEN, "#8e6bbf", "#c2558f", "#a89b1c", "#1f8fd6", "#e0a010", "#2a9d8f", GREY)
MAP_SHADES = (0.45, 0.0, -0.4, 0.75)  # towards white, or below 0 towards black
MAP_COLOURS = ("#b8c0cc", "#2a9d8f", "#14524b", "#8e6bbf")
MOST_TICKS = 10


def colour_of(structure: str) -> str:
    """Beyond the paper's four, the rule gives the hue and the map the shade."""
    if structure in STRUCTURE_COLOURS:
        return STRUCTURE_COLOURS[structure]
    named = structure_named(structure)
    hue, shade = part_colour(named.rule.name), MAP_SHADES[list(MAPS).index(named.map.name)]
    channels = (int(hue[at : at + 2], 16) for at in (1, 3, 5))
    return "#" + "".join(f"{round(each + shade * (255 - each if shade > 0 else each)):02x}" for each in channels)


def part_colour(name: str) -> str:
    """Of a rule or of a map, taken alone."""
    return RULE_HUES[list(RULES).index(name) % len(RULE_HUES)] if name in RULES else MAP_COLOURS[list(MAPS).index(name)]


def faint(colour: str, opacity: float = 0.2) -> str:
    return f"rgba({int(colour[1:3], 16)},{int(colour[3:5], 16)},{int(colour[5:7], 16)},{opacity})"


def plain(text: object) -> str:
    """Plotly reads tags in text, links among them. This keeps a user's text as text."""
    return escape(str(text), quote=False)


def axis(title: str, **more: Any) -> Part:
    base = {"gridcolor": GRID, "zeroline": False, "automargin": True, "fixedrange": True, "linecolor": GRID}
    return base | {"title": {"text": title, "font": {"size": 12}, "standoff": 8}} | more


def share_axis(title: str, **more: Any) -> Part:
    return axis(title, **({"range": [0, 1.03], "tickformat": ".0%", "dtick": 0.5} | more))


def positions(sessions: Sequence[SessionName]) -> list[int]:
    return list(range(1, len(sessions) + 1))


def session_axis(sessions: Sequence[SessionName], unit: str = "session", **more: Any) -> Part:
    """Sessions stand evenly spaced in their order, whatever their names."""
    step = next(
        each for each in (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, len(sessions)) if len(sessions) <= each * MOST_TICKS
    )
    shown = [at for at in positions(sessions) if at % step == 0 or (at == 1 and step > 2)]
    return axis(
        unit.capitalize(),
        range=[0.4, len(sessions) + 0.6],
        tickvals=shown,
        ticktext=[plain(sessions[at - 1])[:24] for at in shown],
        showgrid=False,
        unifiedhovertitle={
            "text": f"{unit.capitalize()} %{{x}}" if list(sessions) == positions(sessions) else "%{customdata}"
        },
        **more,
    )


def over_sessions(sessions: Sequence[SessionName], values: Sequence[Any], **more: Any) -> Part:
    return {"x": positions(sessions), "y": list(values), "customdata": [plain(each) for each in sessions]} | more


def line(sessions: Sequence[SessionName], values: Sequence[Any], name: str, colour: str, **more: Any) -> Part:
    look = {"type": "scatter", "mode": "lines+markers" if len(sessions) <= 60 else "lines", "cliponaxis": False}
    paint = {"line": {"color": colour, "width": 2}, "marker": {"size": 5}, "hovertemplate": "%{y:.0%}"}
    return over_sessions(sessions, values, name=plain(name), **(look | paint | more))


def band(low: Sequence[float], high: Sequence[float], name: str, colour: str, **more: Any) -> Part:
    places = list(range(1, len(low) + 1))
    shape = {"x": places + places[::-1], "y": [*high, *low[::-1]], "fill": "toself", "fillcolor": faint(colour)}
    return {"type": "scatter", "mode": "lines", "name": name, "line": {"width": 0}, "hoverinfo": "skip"} | shape | more


def figure(traces: Iterable[Part], height: int, table: Iterable[Sequence[Any]], **layout: Any) -> go.Figure:
    """`table` is the figure's numbers, header first. It travels with the figure and becomes its CSV download."""
    base = {
        "template": {},
        "height": height,
        "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
        "font": {"family": "Inter, system-ui, 'Segoe UI', Helvetica, Arial, sans-serif", "size": 12, "color": INK},
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "traceorder": "normal"},
        "hoverlabel": {"bgcolor": "#ffffff", "bordercolor": GREY, "font": {"color": INK}, "namelength": -1},
        "hovermode": "x unified",
        "dragmode": False,
        "meta": {"table": [list(row) for row in table]},
    }
    return go.Figure({"data": list(traces), "layout": base | layout})
