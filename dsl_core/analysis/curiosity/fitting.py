"""Fit one mouse: the talk's models first, then what goes beyond them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dsl_core.analysis.curiosity import habits
from dsl_core.analysis.curiosity.exploration import explore
from dsl_core.analysis.curiosity.models import BONUSES, fit_models, remarks_on
from dsl_core.analysis.curiosity.results import CHANCE, ByTrial, Curiosity, ModelFit, Rivals
from dsl_core.analysis.curiosity.reward_map import RewardMaps, reward_maps
from dsl_core.analysis.curiosity.settings import CuriositySettings, Weights
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.switch import check_switch
from dsl_core.arrays import FloatArray
from dsl_core.inference.model import Search
from dsl_core.learning.curiosity import surprise
from dsl_core.mazes.labyrinth import NODES
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.record import Record
from dsl_core.values import Value

MOST_POINTS = 30
BLOCKS = 20
SEEKERS = ("novelty-place", "uncertainty-place", "habit-place", "biases-place", "water-place")
# Each adds a part to the one before; the last shows what curiosity still explains.
TURNING, HABIT, WATER, CURIOUS = "turning biases", "+ habits", "+ water", "+ curiosity"
WITH_ORIGIN = "combined, knowing the previous node"


def fit_talk(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> Curiosity:
    trials = Trials(record, settings)
    if fixed := settings.parameters:
        without = {
            name: {key: 0.0 for at, key in ((2, "eta_novelty"), (3, "eta_uncertainty")) if at not in used}
            for name, used in BONUSES.items()
        }
        fitted = {name: fixed.model_copy(update=zeroed) for name, zeroed in without.items()}
    else:
        fitted = fit_models(trials, lapse=settings.lapse)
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
    width = math.ceil((trials.trial[-1] + 1) / MOST_POINTS)
    bins = trials.trial // width
    choices = np.bincount(bins, trials.is_choice)
    kept = choices > 0
    earned = np.array(
        [
            np.bincount(bins, each)[kept]
            for each in (trials.rewards * [1, weights.eta_novelty, weights.eta_uncertainty]).T
        ]
    )
    return ByTrial(
        last_trial=np.minimum((np.flatnonzero(kept) + 1) * width, trials.trial[-1] + 1).tolist(),
        log_likelihood={
            name: (np.bincount(bins, each)[kept] / choices[kept]).round(5).tolist() for name, each in scores.items()
        },
        reward_share=dict(
            zip(
                ("water", "novelty", "uncertainty"),
                (earned / earned.sum(axis=0).clip(1e-300)).round(5).tolist(),
                strict=True,
            )
        ),
    )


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


def map_rewards(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> RewardMaps:
    return reward_maps(Trials(record, settings))


def fit_motives(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> Result:
    """The structure timeline over about twenty blocks of bouts, on top of the mouse's turning biases.

    Without the biases, any learner that imitated them would win. Their weight is fitted, as motives shape them too.
    Habit, and the biases alone, stand for
    no motive. Water is on offer only to a mouse that had some.
    """
    trials = Trials(record, settings)
    episodes = math.ceil(trials.ends_bout.sum() / BLOCKS)
    blocks = Settings(
        seed=settings.seed,
        structures=SEEKERS if trials.is_paid.any() else SEEKERS[:-1],
        carry_over="shared",
        search=Search(starts=2),
        block_episodes=episodes,
    )
    baseline = np.log(habits.turning(trials)).T
    result = fit_timeline(record, blocks, part_of(progress, 0, 2), baseline)
    return result.with_check("switch", check_switch(record, blocks, result, part_of(progress, 1, 2), baseline))


class Extra(NamedTuple):
    run: Callable[[Record, CuriositySettings, Progress], Value]
    returns: type[Value]
    doing: str


EXTRAS = {  # by the field of Curiosity that each fills
    "rivals": Extra(try_rivals, Rivals, "predicting the second half"),
    "reward_maps": Extra(map_rewards, RewardMaps, "mapping rewards"),
    "timeline": Extra(fit_motives, Result, "fitting the timeline of motives"),
}


def extras_for(settings: CuriositySettings) -> list[str]:
    return [] if settings.models_only or settings.parameters else list(EXTRAS)


def fit_curiosity(record: Record, settings: CuriositySettings | None = None, progress: Progress = quietly) -> Curiosity:
    """Fit one mouse in the labyrinth."""
    settings = settings or CuriositySettings()
    names = extras_for(settings)
    extras = {
        name: EXTRAS[name].run(record, settings, part_of(progress, at, len(names))) for at, name in enumerate(names)
    }
    return fit_talk(record, settings).model_copy(update=extras)
