"""Whole cohorts, and groups side by side."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from textwrap import wrap

import numpy as np
import plotly.graph_objects as go

from dsl_core.analysis.groups import FEWEST_TO_TEST, mean_curve
from dsl_core.analysis.onsets import not_yet_switched, onset_of
from dsl_core.analysis.results import Result
from dsl_core.figures import style
from dsl_core.figures.timeline import strip_trace, structure_key

HEIGHT = 300
TITLE_LETTERS = 34  # as many as fit along an axis of that height
COLOURS = ("#2a9d8f", "#d55e00", "#8e6bbf", "#8a94a3", "#a89b1c", "#c2558f", "#4d8fd1")  # apart from the structures'
Members = Mapping[str, Sequence[int]]


def cohort_figure(results: Sequence[Result], members: Members) -> go.Figure:
    """Every timeline as a row, group under group, the earliest switch first."""
    structures, unit = max((each.structures for each in results), key=len), results[0].unit
    sessions, count = range(1, max(len(each.sessions) for each in results) + 1), sum(map(len, members.values()))
    pitch = min(max(640 // count, 3), 22)
    total = top = pitch * count + 14 * (len(members) - 1)
    traces, axes = structure_key(structures), {}
    table: list[Sequence[object]] = [["group", "subject", unit, "most likely"]]
    for number, (group, own) in enumerate(members.items(), start=1):
        animals = sorted(
            (results[at] for at in own), key=lambda each: (onset_of(each).time, not onset_of(each).happened)
        )
        rows = {each.subject: each.lead.timeline for each in animals}
        hover = {"hoverinfo": None, "hovertemplate": f"%{{y}}, {unit} %{{x}}: %{{text}}<extra></extra>"}
        traces.append(strip_trace(sessions, rows, structures) | {"yaxis": f"y{number}", "ygap": int(pitch > 5)} | hover)
        domain = [max(top - pitch * len(own), 0) / total, top / total]
        axes[f"yaxis{number}"] = style.axis(
            style.plain(group),
            domain=domain,
            type="category",
            autorange="reversed",
            showticklabels=pitch > 12,
            ticks="",
            showgrid=False,
        )
        top -= pitch * len(own) + 14
        table += [
            (group, each.subject, *pair)
            for each in animals
            for pair in zip(each.sessions, each.lead.timeline, strict=True)
        ]
    xaxis = style.session_axis(sessions, unit, anchor=f"y{len(members)}")
    return style.figure(traces, total + 100, table, xaxis=xaxis, hovermode="closest", **axes)


def lines_of(members: Members, subjects: Sequence[str]) -> Members:
    """A group that is too small for an interval is split into its animals."""
    lines: dict[str, Sequence[int]] = {}
    for group, own in members.items():
        lines |= {group: own} if len(own) >= FEWEST_TO_TEST else {subjects[at]: [at] for at in own}
    return lines


def curves_figure(
    curves: Sequence[Sequence[float]], members: Members, title: str, unit: str, is_share: bool = True
) -> go.Figure:
    """Each group's mean over its animals, with its 95% interval."""
    traces = []
    table: list[Sequence[object]] = [["group", unit, title, "95% low", "95% high"]]
    for (group, own), colour in zip(members.items(), cycle(COLOURS)):
        mean, reach = mean_curve([curves[at] for at in own])
        low, high = np.clip([mean - reach, mean + reach], *((0, 1) if is_share else (-np.inf, np.inf))).tolist()
        sessions, form = range(1, len(mean) + 1), {} if is_share else {"hovertemplate": "%{y:.3~f}"}
        traces.append(style.band(low, high, "", colour, showlegend=False, legendgroup=group))
        traces.append(style.line(sessions, mean.tolist(), group, colour, legendgroup=group, showlegend=True, **form))
        table += [(group, *row) for row in zip(sessions, mean.tolist(), low, high, strict=True)]
    xaxis = style.session_axis(range(1, max(len(curves[at]) for own in members.values() for at in own) + 1), unit)
    return style.figure(
        traces, HEIGHT, table, xaxis=xaxis, yaxis=style.share_axis(title, dtick=0.25) if is_share else style.axis(title)
    )


def shares_figure(results: Sequence[Result], members: Members) -> go.Figure:
    structures, unit = results[0].structures, results[0].unit
    shares = np.array(
        [np.mean([np.mean(results[at].lead.posterior, axis=0) for at in own], axis=0) for own in members.values()]
    )
    bars = [
        {
            "type": "bar",
            "orientation": "h",
            "x": column.tolist(),
            "y": [style.plain(group) for group in members],
            "name": name,
        }
        | {"marker": {"color": style.colour_of(name)}, "hovertemplate": "%{x:.0%}"}
        for name, column in zip(structures, shares.T, strict=True)
    ]
    return style.figure(
        bars,
        HEIGHT,
        [["group", *structures], *([group, *row] for group, row in zip(members, shares.tolist(), strict=True))],
        xaxis=style.share_axis(f"Share of {unit}s", range=[0, 1], dtick=0.25),
        yaxis=style.axis("", type="category", autorange="reversed", ticksuffix=" "),
        barmode="stack",
        hovermode="y unified",
    )


def switching_figure(results: Sequence[Result], members: Members) -> go.Figure:
    """One less the Kaplan-Meier curve, with a tick where an animal's record ended without a lasting switch."""
    traces, unit = [], results[0].unit
    table: list[Sequence[object]] = [["group", unit, "share switched", "still watched"]]
    for (group, own), colour in zip(members.items(), COLOURS, strict=False):
        onsets = [onset_of(results[at]) for at in own]
        sessions = range(1, max(len(results[at].sessions) for at in own) + 1)
        switched = (1 - not_yet_switched(onsets, len(sessions))).tolist()
        stairs = {"mode": "lines", "line": {"color": colour, "width": 2, "shape": "hv"}, "showlegend": True}
        ended = sorted({onset.time for onset in onsets if not onset.happened})
        ticks = {"symbol": "line-ns", "size": 10, "line": {"width": 2, "color": colour}}
        traces += [
            style.line(sessions, switched, group, colour, **stairs),
            {"type": "scatter", "mode": "markers", "x": ended, "y": [switched[at - 1] for at in ended], "marker": ticks}
            | {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False},
        ]
        table += [(group, at, switched[at - 1], sum(onset.time >= at for onset in onsets)) for at in sessions]
    xaxis = style.session_axis(range(1, max(len(each.sessions) for each in results) + 1), unit)
    return style.figure(
        traces, HEIGHT, table, xaxis=xaxis, yaxis=style.share_axis("Animals that have switched", dtick=0.25)
    )


def measure_figure(name: str, values: Mapping[str, Sequence[float]]) -> go.Figure:
    boxes = [
        {"type": "box", "y": list(own), "name": style.plain(group), "marker": {"color": colour, "size": 5}}
        | {"boxpoints": "all", "pointpos": 0, "jitter": 0.6, "fillcolor": style.faint(colour, 0.12), "hoverinfo": "y"}
        for (group, own), colour in zip(values.items(), COLOURS, strict=False)
    ]
    return style.figure(
        boxes,
        HEIGHT,
        [["group", name], *((group, value) for group, own in values.items() for value in own)],
        xaxis=style.axis("Group", type="category"),
        yaxis=style.axis("<br>".join(wrap(name, TITLE_LETTERS)), hoverformat=".3~f"),
        showlegend=False,
        hovermode="closest",
    )
