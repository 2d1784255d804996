"""Models side by side."""

import math

import plotly.graph_objects as go

from dsl_core.analysis.prediction import MODEL
from dsl_core.analysis.results import Prediction
from dsl_core.figures import style


def prediction_figure(prediction: Prediction) -> go.Figure:
    names, typical = list(prediction.loss), [math.exp(-loss) for loss in prediction.loss.values()]
    bars = {
        "type": "bar",
        "orientation": "h",
        "x": typical,
        "y": [name.capitalize().replace(" with ", " with<br>") for name in names],
        "marker": {"color": [style.GREEN if name.startswith(MODEL) else style.GREY for name in names]},
        "texttemplate": "%{x:.1%}",
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }
    return style.figure(
        [bars],
        70 + 36 * len(names),
        [
            ["predictor", "typical probability", "loss (nats per choice)"],
            *zip(names, typical, prediction.loss.values(), strict=True),
        ],
        xaxis=style.share_axis("Typical probability", range=[0, 1.2]),
        yaxis=style.axis("", autorange="reversed", ticksuffix=" "),
    )
