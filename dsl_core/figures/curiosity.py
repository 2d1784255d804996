"""Figures of the curiosity models."""

from collections.abc import Mapping, Sequence
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from dsl_core.analysis.curiosity.models import MODELS
from dsl_core.analysis.curiosity.results import CHANCE, Curiosity
from dsl_core.figures import style
from dsl_core.figures.groups import COLOURS as GROUP_COLOURS
from dsl_core.figures.groups import Members
from dsl_core.figures.maze import corridors, drawing
from dsl_core.mazes.catalogue import builtin_maze
from dsl_core.mazes.labyrinth import NODES

HEIGHT = 300
COLOURS = {name: style.part_colour(name) for name in ("water", "novelty", "uncertainty")}
COLOURS |= {"plain": COLOURS["water"], "combined": "#8e6bbf", "markov3": style.GREY}
LABELS = {"markov3": "Markov chain"}


def label(name: str) -> str:
    return LABELS.get(name) or name[0].upper() + name[1:]


def _chance(**where: object) -> list[style.Part]:
    return [{"type": "line", "line": {"color": style.GREY, "width": 1, "dash": "dash"}} | where]


def steps_figure(mouse: Curiosity) -> go.Figure:
    steps, numbers = mouse.steps_to_reward, list(range(1, len(mouse.steps_to_reward) + 1))
    trace = {"type": "scatter", "mode": "lines+markers", "x": numbers, "y": steps, "name": "steps"}
    look = {"line": {"color": COLOURS["water"], "width": 1}, "marker": {"size": 4}}
    yaxis = style.axis("Steps since the last reward", type="log", dtick=1)
    return style.figure(
        [trace | look],
        HEIGHT,
        [["reward", "steps"], *zip(numbers, steps, strict=True)],
        xaxis=style.axis("Reward"),
        yaxis=yaxis,
    )


def _over_trials(
    mouse: Curiosity, series: Mapping[str, Sequence[float]], yaxis: style.Part, shapes: list[style.Part], **look: object
) -> go.Figure:
    trials = mouse.by_trial.last_trial
    traces = [
        {
            "type": "scatter",
            "mode": "lines",
            "x": trials,
            "y": values,
            "name": label(name),
            "line": {"color": COLOURS[name]},
        }
        | look
        for name, values in series.items()
    ]
    table = [["last trial", *series], *zip(trials, *series.values(), strict=True)]
    return style.figure(traces, HEIGHT, table, xaxis=style.axis("Trial"), yaxis=yaxis, shapes=shapes)


def likelihood_figure(mouse: Curiosity) -> go.Figure:
    yaxis = style.axis("Log-likelihood for each choice", hoverformat=".3f")
    return _over_trials(
        mouse, mouse.by_trial.log_likelihood, yaxis, _chance(xref="paper", x0=0, x1=1, y0=-CHANCE, y1=-CHANCE)
    )


def sources_figure(mouse: Curiosity) -> go.Figure:
    return _over_trials(
        mouse, mouse.by_trial.reward_share, style.share_axis("Share of reward", dtick=0.25), [], stackgroup="all"
    )


def losses_figure(mice: Sequence[Curiosity], members: Members) -> go.Figure:
    """By model, by group and by mouse."""
    names = (*MODELS, "markov3")
    rows = [
        (group, mice[at].subject, name, mice[at].loss[name])
        for group, own in members.items()
        for at in own
        for name in names
    ]
    traces = []
    for group, colour in zip(members, cycle(GROUP_COLOURS)):
        _, subjects, models, losses = zip(*(row for row in rows if row[0] == group), strict=True)
        points = {"x": [label(each) for each in models], "y": losses, "text": [style.plain(each) for each in subjects]}
        look = {
            "boxpoints": "all",
            "pointpos": 0,
            "jitter": 0.6,
            "hoveron": "points",
            "hovertemplate": "%{text}: %{y:.3f}",
        }
        paint = {"marker": {"color": colour, "size": 5}, "fillcolor": style.faint(colour, 0.12), "showlegend": True}
        traces.append({"type": "box", "name": style.plain(group)} | points | look | paint)
    return style.figure(
        traces, HEIGHT + 40, [["group", "subject", "model", "loss"], *rows],
        xaxis=style.axis("Model"), yaxis=style.axis("Loss (lower is better)"), boxmode="group", hovermode="closest",
        shapes=_chance(xref="paper", x0=0, x1=1, y0=CHANCE, y1=CHANCE),
    )  # fmt: skip


def labyrinth_figure(name: str, values: Sequence[float], ports: Sequence[int], span: float | None = None) -> go.Figure:
    """A colour for each node, and a ring round each water port. With `span`, colours run from minus to plus that."""
    maze = builtin_maze("labyrinth")
    x, y = np.array([maze.positions[str(node)] for node in range(NODES)]).T.tolist()
    scale: style.Part = {"colorscale": "Viridis"}
    if span is not None:  # grey in the middle, which is quiet on a light page and on a dark one
        scale = {"colorscale": [[0, "#1f7ae0"], [0.5, "#9aa3af"], [1, "#e8341c"]], "cmin": -span, "cmax": span}
        peak = int(np.argmax(values[:NODES]))
        scale |= {"symbol": ["star" if node == peak else "circle" for node in range(NODES)]}
        scale |= {"size": [22 if node == peak else 13 for node in range(NODES)], "opacity": 1}
    bar = {"colorbar": {"title": {"text": name, "side": "right"}, "thickness": 10, "len": 0.8, "outlinewidth": 0}}
    nodes = {
        "x": x,
        "y": y,
        "text": list(range(NODES)),
        "hovertemplate": "Node %{text}: %{marker.color:.3~g}<extra></extra>",
    }
    rings = {"x": [x[at] for at in ports], "y": [y[at] for at in ports], "hoverinfo": "skip"}
    traces = [
        corridors(maze, 7),
        {
            "type": "scatter",
            "mode": "markers",
            "marker": {"size": 13, "color": list(values[:NODES]), "line": {"width": 1, "color": style.GREY}}
            | scale
            | bar,
        }
        | nodes,
        {
            "type": "scatter",
            "mode": "markers",
            "marker": {"size": 24, "symbol": "circle-open", "color": style.GREEN, "line": {"width": 2}},
        }
        | rings,
    ]
    return drawing(maze, traces, [["node", name], *enumerate(values[:NODES])], 360)
