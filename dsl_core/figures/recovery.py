"""What a recovery study found: the paper's Figure 7."""

import plotly.graph_objects as go

from dsl_core.analysis.recovery import Recovery
from dsl_core.figures import style
from dsl_core.figures.timeline import strip_trace, structure_key

MOST_ANIMALS_SHOWN = 50


def errors_figure(recovery: Recovery) -> go.Figure:
    names = sorted(
        {name for trial in recovery.trials for name in trial.errors},
        key=lambda name: (recovery.structures.index(name.split()[0]), name),
    )
    errors = {name: [trial.errors[name] for trial in recovery.trials if name in trial.errors] for name in names}
    boxes = [
        {
            "type": "box",
            "x": values,
            "name": name,
            "marker": {"color": style.colour_of(name.split()[0]), "size": 4},
            "hoverinfo": "x",
        }
        for name, values in errors.items()
    ]
    return style.figure(
        boxes,
        80 + 38 * len(names),
        [["parameter", "fitted less true"], *((name, value) for name, values in errors.items() for value in values)],
        xaxis=style.axis("Fitted value less true value", zeroline=True, zerolinecolor=style.GREY, hoverformat=".3f"),
        yaxis=style.axis("", autorange="reversed", ticksuffix=" "),
        showlegend=False,
        hovermode="closest",
    )


def timelines_figure(recovery: Recovery, case: str) -> go.Figure:
    """True timelines on the left, recovered ones on the right, an animal in each row."""
    trials = [trial for trial in recovery.trials if trial.case == case]
    shown, sessions = trials[:MOST_ANIMALS_SHOWN], range(1, max(len(trial.timeline) for trial in trials) + 1)
    true = {str(number): trial.true_timeline for number, trial in enumerate(shown, start=1)}
    found = {str(number): trial.timeline for number, trial in enumerate(shown, start=1)}
    rows = (
        (number, session, *pair)
        for number, trial in enumerate(trials, start=1)
        for session, pair in enumerate(zip(trial.true_timeline, trial.timeline, strict=True), start=1)
    )
    return style.figure(
        [
            strip_trace(sessions, true, recovery.structures),
            strip_trace(sessions, found, recovery.structures) | {"xaxis": "x2"},
            *structure_key(recovery.structures),
        ],
        110 + max(9 * len(shown), min(24 * len(shown), 240)),
        [["simulated animal", "session", "true", "recovered"], *rows],
        xaxis=style.session_axis(sessions, domain=[0, 0.48]) | {"title": {"text": "Session: true"}},
        xaxis2=style.session_axis(sessions, domain=[0.52, 1]) | {"title": {"text": "Session: recovered"}},
        yaxis=style.axis("Simulated animal", autorange="reversed", showgrid=False, type="category", nticks=12),
    )
