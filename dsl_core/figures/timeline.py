"""The timeline: which structure had each session, above what the animal did, on one session axis."""

from collections.abc import Mapping, Sequence
from typing import Any

import plotly.graph_objects as go

from dsl_core.analysis.behaviour import Behaviour
from dsl_core.analysis.results import Explanation, Replicas, Result
from dsl_core.figures import style
from dsl_core.figures.style import Part
from dsl_core.records.record import SessionName
from dsl_core.wording.phrases import curve_name

STRIP, PROBABILITY, SUCCESS, ERRORS, GAP = 22, 170, 120, 90, 22  # pixels


def timeline_figure(
    result: Result, shown: Explanation, behaviour: Behaviour | None = None,
    replicas: Replicas | None = None, true_timeline: Sequence[str] | None = None, split: str = "strategy",
) -> go.Figure:  # fmt: skip
    """`split` says what the bars share the probability among: "strategy", "map" or "rule"."""
    sessions = result.sessions
    strips = ({"Truth": true_timeline} if true_timeline else {}) | {"Most likely": shown.timeline}
    columns: dict[str, Sequence[Any]] = {"session": sessions, **{name.lower(): each for name, each in strips.items()}}
    traces = [strip_trace(sessions, strips, result.structures)]
    axes = [(STRIP * len(strips), style.axis("", showgrid=False, autorange="reversed"))]
    by_structure = dict(zip(result.structures, map(list, zip(*shown.posterior, strict=True)), strict=True))
    for name, chances in {"map": shown.map_posterior, "rule": shown.rule_posterior}.get(split, by_structure).items():
        colour = style.colour_of(name) if name in by_structure else style.part_colour(name)
        look = {
            "type": "bar",
            "name": name,
            "marker": {"color": colour, "line": {"width": 0}},
            "showlegend": len(by_structure) <= 6 or max(chances) > 0.05,
        }
        traces.append(style.over_sessions(sessions, chances, yaxis="y2", hovertemplate="%{y:.0%}", **look))
        columns[f"probability of {name}"] = chances
    axes.append((PROBABILITY, style.share_axis("Probability", range=[0, 1])))
    for name, rates in behaviour.curves.items() if behaviour else ():
        on, is_success, title = f"y{len(axes) + 1}", name == "success", curve_name(name)
        if simulated := replicas and replicas.bands.get(name):
            label = "simulated range"
            traces.append(
                style.band(
                    simulated.low, simulated.high, label, style.GREY, yaxis=on, showlegend=is_success, legendgroup=label
                )
            )
            columns |= {f"{title}, simulated 5%": simulated.low, f"{title}, simulated 95%": simulated.high}
        traces.append(
            style.line(sessions, rates, title, style.GREEN if is_success else style.RED, yaxis=on, showlegend=False)
        )
        columns[title] = rates
        errors_axis = style.axis(title, tickformat=".0%", rangemode="tozero", nticks=4)
        axes.append((SUCCESS, style.share_axis(title)) if is_success else (ERRORS, errors_axis))
    total = sum(height for height, _ in axes) + GAP * (len(axes) - 1)
    layout, top = {}, total
    for number, (height, each) in enumerate(axes, start=1):
        layout[f"yaxis{number}"] = each | {"domain": [(top - height) / total, top / total]}
        top -= height + GAP
    return style.figure(
        traces,
        total + 90 + 20 * (len(result.structures) > 4),
        [list(columns), *zip(*columns.values(), strict=True)],
        xaxis=style.session_axis(sessions, result.unit, anchor=f"y{len(axes)}"),
        barmode="stack",
        bargap=0.08 if len(sessions) <= 100 else 0,
        **layout,
    )


def strip_trace(sessions: Sequence[SessionName], rows: Mapping[str, Sequence[str]], structures: Sequence[str]) -> Part:
    """Timelines as rows of cells in the structures' colours."""
    scale = [
        [(at + edge) / len(structures), style.colour_of(name)] for at, name in enumerate(structures) for edge in (0, 1)
    ]
    return {
        "type": "heatmap",
        "x": style.positions(sessions),
        "y": [style.plain(name) for name in rows],
        "z": [[structures.index(name) for name in row] for row in rows.values()],
        "text": [list(row) for row in rows.values()],
        "zmin": -0.5,
        "zmax": len(structures) - 0.5,
        "colorscale": scale,
        "showscale": False,
        "xgap": 1 if len(sessions) <= 100 else 0,
        "ygap": 2,
        "hoverinfo": "skip",
    }


def structure_key(structures: Sequence[str]) -> list[Part]:
    """Legend entries for a figure whose colours come from `strip_trace`."""
    return [
        {"type": "bar", "x": [None], "y": [None], "name": name, "marker": {"color": style.colour_of(name)}}
        for name in structures
    ]
