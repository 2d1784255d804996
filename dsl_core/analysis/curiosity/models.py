"""Fit the talk's four models: plain, novelty, uncertainty and combined."""

from collections.abc import Sequence
from itertools import product

from dsl_core.analysis.curiosity.settings import Weights
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.inference.optimise import climb

BONUSES = {"plain": (), "novelty": (2,), "uncertainty": (3,), "combined": (2, 3)}  # the coordinates that each adds
MODELS = tuple(BONUSES)
DECADES_OF_ALPHA, MOST_PRODUCT = 6, 20.0
ALPHAS, GAMMAS, PRODUCTS = (0.3, 0.55, 0.7, 0.85, 0.97), (0.2, 0.6, 1.0), (0.06, 0.12, 0.2, 0.35, 0.6)
RESTARTS = 4
TOLERANCE = 5e-4

# A point is alpha, gamma, the two weights times alpha, epsilon and its decay, each as a position from 0 to 1.
Point = list[float]


def _rates(point: Point) -> tuple[float, float, float, float]:
    return (
        10 ** (DECADES_OF_ALPHA * (point[0] - 1)),
        1 - 10 ** (-3 * point[1]),
        MOST_PRODUCT * point[2] ** 3,
        MOST_PRODUCT * point[3] ** 3,
    )


def _weights(point: Point) -> Weights:
    alpha, gamma, novelty, uncertainty = _rates(point)
    lapse = {"epsilon": point[4], "decay": 1 - point[5] ** 3} if point[4] else {}
    return Weights(
        alpha=alpha, gamma=min(gamma, 0.999), eta_novelty=novelty / alpha, eta_uncertainty=uncertainty / alpha, **lapse
    )


def fit_models(trials: Trials, count: int | None = None, lapse: bool = False) -> dict[str, Weights]:
    """Fitted to the first `count` steps. Each model also starts from the smaller ones, so it never fits worse."""
    steps = len(trials.steps) if count is None else count

    def score(point: Point) -> float:
        return (
            float(trials.step_scores(_weights(point), steps).sum())
            if point[4]
            else trials.replay(*_rates(point), steps)
        )

    def climbed(start: Point, free: Sequence[int]) -> tuple[float, Point]:
        def placed(position: list[float]) -> Point:
            moved = dict(zip(free, position, strict=True))
            return [moved.get(index, each) for index, each in enumerate(start)]

        position, height = climb(lambda at: score(placed(at)), [start[index] for index in free], TOLERANCE)
        return height, placed(position)

    found: dict[str, tuple[float, Point]] = {}
    for name in MODELS:
        free = (0, 1, *BONUSES[name])
        smaller = [found[each] for each in found if set(BONUSES[each]) < set(BONUSES[name])]
        if name == "combined":
            starts = [[*best[:2], max(best[2], 0.06), max(best[3], 0.06), 0.0, 0.0] for _, best in smaller[1:]]
            starts.append(
                [*max(smaller)[1][:2], 0.8 * found["novelty"][1][2], 0.8 * found["uncertainty"][1][3], 0.0, 0.0]
            )
        else:
            weights = [PRODUCTS if index in free else (0.0,) for index in (2, 3)]
            starts = [
                max(map(list, product(ALPHAS, (gamma,), *weights, (0.0,), (0.0,))), key=score) for gamma in GAMMAS
            ]
        found[name] = max([*(climbed(start, free) for start in starts), *smaller])
        for _ in range(RESTARTS):  # the trust region shrinks too soon on a curved ridge
            before, found[name] = found[name][0], climbed(found[name][1], free)
            if found[name][0] < before + 0.1:
                break
    for name, (_, best) in found.items() if lapse else ():
        for epsilon in (0.2, 0.5):  # lapses flatten choices, so the weights start higher to match
            start = [*best[:2], *(min(each / (1 - epsilon) ** (1 / 3), 1.0) for each in best[2:4]), epsilon, 0.15]
            free = (0, 1, *BONUSES[name], 4, 5)
            found[name] = max(found[name], climbed(climbed(start, free)[1], free))
    return {name: _weights(point) for name, (_, point) in found.items()}


def nested_in(weights: Weights, model: str) -> Weights:
    """The same weights, less the bonuses that this model does not have."""
    unused = {name: 0.0 for at, name in ((2, "eta_novelty"), (3, "eta_uncertainty")) if at not in BONUSES[model]}
    return weights.model_copy(update=unused)


def remarks_on(weights: Weights) -> list[str]:
    flat = ["alpha is below 0.001, so only its products with the weights are determined"] * (weights.alpha < 1e-3)
    return flat + ["gamma is at its bound"] * (not 1e-3 < weights.gamma < 0.9985)
