"""One mouse under the talk's four models, beside chance and the Markov chain."""

import math

import numpy as np

from dsl_core.analysis.curiosity import habits
from dsl_core.analysis.curiosity.exploration import explore
from dsl_core.analysis.curiosity.models import BONUSES, fit_models, nested_in, remarks_on
from dsl_core.analysis.curiosity.results import CHANCE, ByTrial, Curiosity, ModelFit
from dsl_core.analysis.curiosity.settings import CuriositySettings, Weights
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.arrays import BoolArray, FloatArray
from dsl_core.learning.curiosity import surprise
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import Record

MOST_POINTS = 30


def fit_talk(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> Curiosity:
    trials = Trials(record, settings)
    fixed = settings.parameters
    fitted = {name: nested_in(fixed, name) for name in BONUSES} if fixed else fit_models(trials, lapse=settings.lapse)
    scores = {"markov3": habits.scores_of(trials, habits.markov(trials))}
    scores |= {name: trials.step_scores(weights) for name, weights in fitted.items()}
    first_kl = surprise(0.0, settings.prior_count)
    return Curiosity(
        subject=record.subject,
        choices=int(trials.is_choice.sum()),
        trial=trials.trial_kind,
        trials=int(trials.ends_trial.sum()),
        ports=trials.ports,
        loss={"chance": CHANCE} | {name: trials.loss(each) for name, each in scores.items()},
        models={
            name: ModelFit(
                parameters=weights,
                eta_raw_kl=weights.eta_uncertainty / first_kl,
                free=0 if fixed else 2 + len(BONUSES[name]) + 2 * settings.lapse,
                remarks=[] if fixed else remarks_on(weights),
            )
            for name, weights in fitted.items()
        },
        by_trial=_by_trial(trials, scores, fitted["combined"]),
        steps_to_reward=np.diff(np.flatnonzero(trials.is_paid), prepend=-1).tolist(),
        exploration=explore(trials),
        notes=list(record.notes),
    )


def _by_trial(trials: Trials, scores: dict[str, FloatArray], weights: Weights) -> ByTrial:
    count = trials.trial[-1] + 1
    width = math.ceil(count / MOST_POINTS)
    kept = np.flatnonzero(np.bincount(trials.trial // width, trials.is_choice))

    def summed(by_step: FloatArray | BoolArray) -> FloatArray:
        return np.bincount(trials.trial // width, by_step)[kept].astype(float)

    choices = summed(trials.is_choice)
    earned = np.array([summed(each) for each in (trials.rewards * [1, weights.eta_novelty, weights.eta_uncertainty]).T])
    water, novelty, uncertainty = (earned / earned.sum(axis=0).clip(1e-300)).round(5).tolist()
    return ByTrial(
        last_trial=np.minimum((kept + 1) * width, count).tolist(),
        log_likelihood={name: (summed(each) / choices).round(5).tolist() for name, each in scores.items()},
        reward_share={"water": water, "novelty": novelty, "uncertainty": uncertainty},
    )
