"""Fit one structure to every session."""

from typing import NamedTuple

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.inference.m_step import FINE, GENERATIONS, fit_afresh
from dsl_core.inference.model import PREFERENCE, Model
from dsl_core.inference.optimise import climb, evolve


class Alone(NamedTuple):
    log_likelihood: float
    row: FloatArray
    preferences: FloatArray


def fit_alone(model: Model, structure: int, rng: np.random.Generator) -> Alone:
    learners, like, own = model.learners, model.first_guess().rules[structure], len(model.free(structure))

    def preferences_at(position: list[float]) -> FloatArray:
        return np.array([PREFERENCE.at(each) for each in position[own:]] or [0.0] * model.preference_count)

    def score(position: list[float]) -> float:
        learners.prefer(preferences_at(position))
        return float(learners.scores(structure, model.row_at(structure, position, like)).sum())

    def from_grid(position: list[float]) -> tuple[list[float], float]:
        learners.prefer(preferences_at(position))
        row, _ = fit_afresh(model, structure, lambda row: float(learners.scores(structure, row).sum()), like)
        return climb(score, model.position_of(structure, row) + position[own:], FINE)

    peaks = [from_grid([0.5] * (own + model.fits_preferences * model.preference_count))]
    peaks.append(from_grid(peaks[0][0]))  # other preferences can favour another part of the grid
    peaks.append(climb(score, evolve(score, peaks[0][0], 3 * GENERATIONS, rng), FINE))
    position, best = climb(score, max(peaks, key=lambda peak: peak[1])[0], FINE / 10)
    return Alone(best, model.row_at(structure, position, like), preferences_at(position))
