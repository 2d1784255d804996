"""What the combined model holds at each node after a given trial."""

import numpy as np

from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.learning.curiosity import uncertainty_after
from dsl_core.mazes.labyrinth import NODES
from dsl_core.records.record import Record

SHOWN = ("Visits", "Value", "Uncertainty")


def snapshot(record: Record, settings: CuriositySettings, mouse: Curiosity, trial: int) -> dict[str, list[float]]:
    """A node's value is its best action's. Its uncertainty is the mean bonus that its actions would earn next."""
    trials = Trials(record, settings)
    count = int(trials.trial.searchsorted(trial))
    trials.step_scores(mouse.models["combined"].parameters, count)
    options = trials.options[:NODES]
    passages = np.bincount(trials.steps["value"][:count], minlength=trials.tables.shape[2])
    unsure = np.array([uncertainty_after(float(each), settings.prior_count) for each in passages])[options["value"]]
    values = trials.tables[0, trials.layers[max(count - 1, 0)]][options["value"]].max(axis=1)
    visits = np.bincount(trials.there[:count], minlength=NODES + 1)[:NODES]
    return dict(zip(SHOWN, (visits.tolist(), values.tolist(), unsure.mean(axis=1).tolist()), strict=True))
