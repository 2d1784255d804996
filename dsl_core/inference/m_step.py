"""The M-step, which splits into a small problem for each structure, one for the prior and one for the preferences."""

from collections.abc import Callable
from itertools import product

import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.inference.model import PREFERENCE, Belief, CarryOver, Model, Parameters
from dsl_core.inference.optimise import climb, evolve

GENERATIONS = 6
ROUGH, FINE = 5e-3, 1e-3  # tolerances in the unit cube
SMALL_VALUE_GRID = (0.08, 0.2, 0.32, 0.45, 0.62, 0.85)
EVEN_GRID = (0.1, 0.5, 0.9)

RowObjective = Callable[[FloatArray], float]


def fit_afresh(model: Model, structure: int, objective: RowObjective, like: FloatArray) -> tuple[FloatArray, float]:
    """The best parameters, and their score, from the best point of a grid."""

    def score(position: list[float]) -> float:
        return objective(model.row_at(structure, position, like))

    grids = (SMALL_VALUE_GRID if parameter.power > 1 else EVEN_GRID for parameter in model.free(structure))
    position, best = climb(score, max(map(list, product(*grids)), key=score), ROUGH)
    return model.row_at(structure, position, like), best


def fit_nearby(
    model: Model, structure: int, objective: RowObjective, row: FloatArray,
    tolerance: float = ROUGH, rng: np.random.Generator | None = None,
) -> tuple[FloatArray, float]:  # fmt: skip
    """Climb from `row`. With `rng`, differential evolution first looks for a higher peak."""

    def score(position: list[float]) -> float:
        return objective(model.row_at(structure, position, row))

    position = model.position_of(structure, row)
    if rng is not None:
        position = evolve(score, position, GENERATIONS, rng)
    position, best = climb(score, position, tolerance)
    return model.row_at(structure, position, row), best


def maximise(
    carry_over: CarryOver, parameters: Parameters, belief: Belief, effort: int, rng: np.random.Generator | None = None
) -> Parameters:
    """`rng` asks for a search of each structure's whole range."""
    model, tolerance = carry_over.model, FINE if effort > 1 else ROUGH
    model.learners.prefer(parameters.preferences)
    objectives = {
        structure: objective
        for structure in range(model.shape[1])
        if (objective := carry_over.objective(structure, belief, effort))
    }
    for structure, objective in objectives.items():
        row, _ = fit_nearby(model, structure, objective, parameters.rules[structure], tolerance, rng)
        parameters = parameters.with_rule(structure, row)
    if model.fits_preferences:
        parameters = parameters._replace(preferences=_fit_preferences(model, objectives, parameters, tolerance))
    return fit_prior(carry_over, parameters, belief)


def _fit_preferences(
    model: Model, objectives: dict[int, RowObjective], parameters: Parameters, tolerance: float
) -> FloatArray:
    def score(position: list[float]) -> float:
        model.learners.prefer(np.array([PREFERENCE.at(each) for each in position]))
        return sum(objective(parameters.rules[structure]) for structure, objective in objectives.items())

    position, _ = climb(score, [PREFERENCE.position(each) for each in parameters.preferences], tolerance / 2)
    return np.array([PREFERENCE.at(each) for each in position])


def fit_prior(carry_over: CarryOver, parameters: Parameters, belief: Belief) -> Parameters:
    """On the likelihood itself, which takes fewer rounds than on its expectation and costs no replays."""
    likelihood, parameter = carry_over.likelihood(belief), carry_over.model.prior.parameter

    def score(position: list[float]) -> float:
        return likelihood(parameters._replace(prior=parameter.at(position[0])))

    position, _ = climb(score, [parameter.position(parameters.prior)], 4 * ROUGH)
    return parameters._replace(prior=parameter.at(position[0]))
