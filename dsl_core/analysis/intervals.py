"""95% intervals for parameters, by profile likelihood.

The likelihood is summed over timelines, so doubt about the timeline widens the intervals. A structure's other
parameters are fitted again at each point; those of other structures stay fixed.
"""

from collections.abc import Callable, Sequence
from functools import partial

from dsl_core.analysis.fitting import Fitter
from dsl_core.analysis.results import Fit, Interval, Intervals, Result
from dsl_core.analysis.settings import Settings
from dsl_core.inference.optimise import Objective, climb
from dsl_core.learning.carry_over import CarryOverName
from dsl_core.learning.rule import Parameter
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import Record

DROP = 1.92  # half the 95% point of chi-square with one degree of freedom
FIRST_STEP = 0.004  # in the unit cube; steps double until the likelihood has dropped far enough
HALVINGS = 7
AT_BOUND = 0.005


def find_intervals(record: Record, settings: Settings, result: Result, progress: Progress = quietly) -> Intervals:
    fitter, found = Fitter(record, settings, "intervals"), {}
    for index, (name, fit) in enumerate(result.fits.items()):
        progress(index / len(result.fits))
        found[name] = _of_fit(fitter, name, fit)
    return Intervals(by_carry_over=found)


def _of_fit(fitter: Fitter, name: CarryOverName, fit: Fit) -> dict[str, dict[str, Interval]]:
    model, (best, belief) = fitter.model, fitter.resume(name, fit)
    likelihood = fitter.carry_over(name).likelihood(belief)

    def of_rule(structure: int, position: list[float]) -> float:
        return likelihood(best.with_rule(structure, model.row_at(structure, position, best.rules[structure])))

    def of_prior(position: list[float]) -> float:
        return likelihood(best._replace(prior=model.prior.parameter.at(position[0])))

    objectives: list[Objective] = [*(partial(of_rule, each) for each in range(model.shape[1])), of_prior]
    return {
        owner: profile(
            objective, free, [parameter.position(fit.estimates[owner][parameter.name]) for parameter in free]
        )
        for (owner, free), objective in zip(fitter.settings.free_parameters.items(), objectives, strict=True)
        if fit.parameters[owner]
    }


def profile(objective: Objective, parameters: Sequence[Parameter], peak: list[float]) -> dict[str, Interval]:
    floor, intervals = objective(peak) - DROP, {}
    for index, parameter in enumerate(parameters):
        low, high = (_edge(_profiled(objective, peak, index), peak[index], bound, floor) for bound in (0.0, 1.0))
        is_at_bound = not AT_BOUND < peak[index] < 1 - AT_BOUND
        intervals[parameter.name] = Interval(
            low=parameter.at(low),
            high=parameter.at(high),
            status="not determined" if high - low > 1 - AT_BOUND else "at its bound" if is_at_bound else "determined",
        )
    return intervals


def _profiled(objective: Objective, peak: list[float], index: int) -> Callable[[float], float]:
    others = peak[:index] + peak[index + 1 :]

    def best_at(held: float) -> float:
        if not others:
            return objective([held])
        others[:], height = climb(lambda rest: objective([*rest[:index], held, *rest[index:]]), others, 2e-3)
        return height

    return best_at


def _edge(height: Callable[[float], float], peak: float, bound: float, floor: float) -> float:
    """Where the profile first falls below `floor`, going from the peak towards a bound."""
    inside, step = peak, FIRST_STEP if bound else -FIRST_STEP
    while True:
        outside = min(max(inside + step, 0.0), 1.0)
        if height(outside) < floor:
            break
        if outside == bound:
            return bound
        inside, step = outside, 2 * step
    for _ in range(HALVINGS):
        middle = (inside + outside) / 2
        inside, outside = (inside, middle) if height(middle) < floor else (middle, outside)
    return (inside + outside) / 2
