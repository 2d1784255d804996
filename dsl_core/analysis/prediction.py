"""Predict the later half of the sessions with parameters fitted to the earlier half, beside simple rivals.

Every learner goes on learning through the later sessions, but each choice is predicted from earlier ones only.
"""

import numpy as np

from dsl_core.analysis.fitting import Fitter, leader
from dsl_core.analysis.results import Prediction, Result
from dsl_core.analysis.settings import Settings
from dsl_core.inference import em
from dsl_core.inference.model import Model
from dsl_core.inference.single import fit_alone
from dsl_core.learning.learners import Learners
from dsl_core.learning.structures import structure_named
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.record import OTHER, Record

MODEL, WITH_PREFERENCES = "model", "model with path preferences"
FIXED, WSLS, CHANCE = "fixed path preference", "win-stay/lose-shift", "chance"


def predict(record: Record, settings: Settings, result: Result, progress: Progress = quietly) -> Prediction:
    count = (len(record.sessions) + 1) // 2
    early = record.first_sessions(count)
    choices = np.count_nonzero(record.seconds[record.bounds[count] :])
    if not choices or not early.seconds.any():
        return Prediction(fitted_sessions=count, choices=0, loss={})
    scores = {MODEL: _by_model(record, early, settings, False, part_of(progress, 0, 2))}
    if record.maze.preferences:
        scores[WITH_PREFERENCES] = _by_model(record, early, settings, True, part_of(progress, 1, 2))
    scores[FIXED] = _by_path_counts(record, early)
    scores[WSLS], scores[CHANCE] = _by_win_stay(record, early, settings)
    return Prediction(
        fitted_sessions=count, choices=choices, loss={name: -each / choices for name, each in scores.items()}
    )


def _by_model(record: Record, early: Record, settings: Settings, preferences: bool, progress: Progress) -> float:
    """log p(later | earlier) = log p(all) - log p(earlier). The carry-over too is chosen on the earlier sessions."""
    solutions = Fitter(early, settings, "prediction", preferences).solve(settings.carry_overs, progress)
    name = leader({name: solution.optima[0].log_likelihood for name, solution in solutions.items()})
    parameters, belief = solutions[name].optima[0]
    continued = np.pad(belief.timelines[0], (0, len(record.sessions) - len(early.sessions)), mode="edge")
    whole = em.infer(Fitter(record, settings, "prediction").carry_over(name), parameters, [continued])
    return whole.optima[0].log_likelihood - belief.log_likelihood


def _by_path_counts(record: Record, early: Record) -> float:
    """Each path from each site keeps the share it had in the earlier sessions (counts start at one half)."""
    starts = np.array([path.start for path in record.maze.paths])
    counts = np.bincount(early.path[early.path != OTHER], minlength=len(starts)) + 0.5
    later = record.path[len(early.path) :]
    return float(np.log(counts / np.bincount(starts, counts)[starts])[later[later != OTHER]].sum())


def _by_win_stay(record: Record, early: Record, settings: Settings) -> tuple[float, float]:
    """The score of win-stay/lose-shift, and of chance, which is that rule with no pull either way."""
    structures = [structure_named("wsls-origin")]
    model = Model(
        Learners(early, structures), settings.timeline_prior, settings.reward_size, len(record.maze.preferences)
    )
    row = fit_alone(model, 0, np.random.default_rng(settings.seed)).row
    learners, later = Learners(record, structures), slice(len(early.sessions), None)
    return float(learners.scores(0, row)[later].sum()), float(learners.scores(0, row * 0)[later].sum())
