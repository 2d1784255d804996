"""Which models predict the second half of a mouse's choices, and does the prior count matter?"""

import numpy as np

from dsl_core.analysis.curiosity import habits
from dsl_core.analysis.curiosity.models import fit_models
from dsl_core.analysis.curiosity.results import CHANCE, Rivals
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.mazes.labyrinth import NODES
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import Record

# Each adds a part to the one before; the last shows what curiosity still explains.
TURNING, HABIT, WATER, CURIOUS = "turning biases", "+ habits", "+ water", "+ curiosity"
WITH_ORIGIN = "combined, knowing the previous node"


def try_rivals(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> Rivals:
    trials = Trials(record, settings)
    half = trials.halfway
    scores = {"markov3": habits.scores_of(trials, habits.markov(trials))}
    scores |= {name: trials.step_scores(weights) for name, weights in fit_models(trials, half, settings.lapse).items()}
    progress(0.25)
    knowing = Trials(record, settings, "origin")
    scores[WITH_ORIGIN] = knowing.step_scores(fit_models(knowing, half, settings.lapse)["combined"])
    progress(0.5)
    biases = habits.turning(trials)
    routine = habits.habits(trials, biases, half)
    scores |= {TURNING: habits.scores_of(trials, biases), HABIT: habits.scores_of(trials, routine)}
    on_top = Trials(record, settings, "origin", np.log(routine).T)
    added = fit_models(on_top, half)
    scores |= {WATER: on_top.step_scores(added["plain"]), CURIOUS: on_top.step_scores(added["combined"])}
    progress(0.75)
    other_count = 1 / NODES if settings.prior_count > 0.1 else 1.0
    other = Trials(record, settings.model_copy(update={"prior_count": other_count}))
    return Rivals(
        held_out={"chance": CHANCE} | {name: trials.loss(each, half) for name, each in scores.items()},
        other_prior_count=other_count,
        at_other_prior={
            name: other.loss(other.step_scores(each)) for name, each in fit_models(other, lapse=settings.lapse).items()
        },
    )
