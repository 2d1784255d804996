"""Maximise a function on the unit cube: with pygmo, or with scipy on platforms that have no pygmo wheel."""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Self

import numpy as np

from dsl_core.arrays import FloatArray

Objective = Callable[[list[float]], float]
HAS_PYGMO = find_spec("pygmo") is not None
POPULATION = 10
MOST_EVALUATIONS_PER_DIMENSION = 60


class _Problem:
    """Both libraries minimise. The best point is kept here, so that a search never ends below its start."""

    def __init__(self, objective: Objective, start: list[float]) -> None:
        self.objective, self.best, self.best_value = objective, start, -np.inf

    def __deepcopy__(self, _: object) -> Self:
        return self  # pygmo would copy every array that the objective refers to

    def cost(self, point: FloatArray) -> float:
        position = point.tolist()
        value = self.objective(position)
        if value > self.best_value:
            self.best, self.best_value = position, value
        return -value

    def fitness(self, point: FloatArray) -> tuple[float]:
        return (self.cost(point),)

    def get_bounds(self) -> tuple[list[float], list[float]]:
        return [0.0] * len(self.best), [1.0] * len(self.best)


def climb(objective: Objective, start: list[float], tolerance: float) -> tuple[list[float], float]:
    """The nearest peak and its height, by a trust region on quadratic models."""
    if not start:
        return start, objective(start)
    problem = _Problem(objective, start)
    most = MOST_EVALUATIONS_PER_DIMENSION * len(start)
    if HAS_PYGMO:
        import pygmo

        population = pygmo.population(problem, seed=0)
        population.push_back(start)
        solver = pygmo.nlopt("bobyqa")
        solver.xtol_abs, solver.maxeval = tolerance, most
        pygmo.algorithm(solver).evolve(population)
    else:
        from scipy.optimize import minimize

        problem.cost(np.array(start))
        options = {"maxfun": most, "eps": 1e-6, "ftol": 1e-9}
        minimize(problem.cost, start, method="L-BFGS-B", bounds=[(0, 1)] * len(start), options=options)
    return problem.best, problem.best_value


def evolve(objective: Objective, start: list[float], generations: int, rng: np.random.Generator) -> list[float]:
    """The best point that self-adaptive differential evolution finds anywhere in the cube."""
    if not start:
        return start
    problem, seed = _Problem(objective, start), int(rng.integers(2**32))
    if HAS_PYGMO:
        import pygmo

        population = pygmo.population(problem, POPULATION - 1, seed=seed)
        population.push_back(start)
        pygmo.algorithm(pygmo.sade(gen=generations, seed=seed)).evolve(population)
    else:
        from scipy.optimize import differential_evolution

        first = np.vstack([start, rng.random((POPULATION - 1, len(start)))])
        differential_evolution(
            problem.cost, [(0, 1)] * len(start), maxiter=generations, init=first, rng=seed, polish=False
        )
    return problem.best
