"""What an animal did, session by session."""

from collections.abc import Sequence
from itertools import cycle

import plotly.graph_objects as go

from dsl_core.analysis.behaviour import Behaviour
from dsl_core.figures import style

HEIGHT = 320
MOST_STARTS_SHOWN = 3


def success_figure(behaviour: Behaviour) -> go.Figure:
    sessions, (low, high) = behaviour.sessions, zip(*behaviour.success_interval, strict=True)
    traces = [
        style.band(low, high, "95% interval", style.GREEN, showlegend=False, legendgroup="all"),
        style.line(sessions, behaviour.success_rate, "All paths", style.GREEN, legendgroup="all"),
    ]
    table: list[Sequence[object]] = [["session", "start", "paths", "success rate", "95% low", "95% high"]]
    table += zip(sessions, cycle(["all"]), behaviour.paths, behaviour.success_rate, low, high)
    for (site, shares), colour in zip(
        behaviour.success_by_start.items(), cycle((style.BLUE, style.ORANGE, *style.SERIES[2:]))
    ):
        traces.append(
            style.line(sessions, [each and each.value for each in shares], f"From {site}", colour)
            | {
                "line": {"color": colour, "width": 1.2, "dash": "dot"},
                "marker": {"size": 4},
                "text": [each and f"{each.low:.0%} to {each.high:.0%}" for each in shares],
                "hovertemplate": "%{y:.0%} (%{text})",
                "visible": True if len(behaviour.success_by_start) <= MOST_STARTS_SHOWN else "legendonly",
            }
        )
        table += [[at, site, s.count, s.value, s.low, s.high] for at, s in zip(sessions, shares, strict=True) if s]
    yaxis = style.share_axis("Paths rewarded", dtick=0.25)
    return style.figure(traces, HEIGHT, table, xaxis=style.session_axis(sessions), yaxis=yaxis)


def paths_figure(behaviour: Behaviour) -> go.Figure:
    sessions, counts = behaviour.sessions, behaviour.path_counts
    traces = [
        style.over_sessions(
            sessions,
            each,
            type="bar",
            name=style.plain(name.replace("_", " ")),
            marker={"color": style.GREY if name == "other" else colour, "line": {"width": 0}},
        )
        for (name, each), colour in zip(counts.items(), cycle(style.SERIES))
    ]
    table = [["session", *counts], *zip(sessions, *counts.values(), strict=True)]
    return style.figure(
        traces, HEIGHT, table, xaxis=style.session_axis(sessions), yaxis=style.axis("Paths"), barmode="stack"
    )
