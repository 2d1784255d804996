"""Is a switch needed at all?

An animal with one structure and a fixed liking for certain paths can look as if it switched. So both sides of the
comparison get such preferences, and switching must pay for its extra parameters.
"""

import math

import numpy as np

from dsl_core.analysis.fitting import Fitter, used_structures
from dsl_core.analysis.results import Result, SwitchTest
from dsl_core.analysis.settings import Settings
from dsl_core.arrays import FloatArray
from dsl_core.inference.em import Optimum
from dsl_core.inference.model import Model
from dsl_core.inference.single import fit_alone
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import Record


def check_switch(
    record: Record, settings: Settings, result: Result, progress: Progress = quietly, baseline: FloatArray | None = None
) -> SwitchTest:
    fitter = Fitter(record, settings, "switch", fits_preferences=True, baseline=baseline)
    model = fitter.model
    alone = [fit_alone(model, structure, fitter.rng) for structure in range(model.shape[1])]
    single = max(range(len(alone)), key=lambda structure: alone[structure].log_likelihood)
    solutions = fitter.solve(settings.carry_overs, progress, alone[single].preferences, list(result.fits.values()))
    choices = int(np.count_nonzero(record.seconds))

    def gain(optimum: Optimum) -> float:
        return optimum.log_likelihood - alone[single].log_likelihood

    def penalty(optimum: Optimum) -> float:
        return _extra_parameters(model, optimum, single) * math.log(max(choices, 2)) / 2

    def case_for_a_switch(optimum: Optimum) -> tuple[bool, float]:
        return len(set(optimum.belief.timeline.tolist())) > 1, gain(optimum) - penalty(optimum)

    name = max(solutions, key=lambda each: case_for_a_switch(solutions[each].optima[0]))
    best = solutions[name].optima[0]
    switches, margin = case_for_a_switch(best)
    return SwitchTest(
        supported=switches and margin > 0,
        gain=gain(best),
        penalty=penalty(best),
        single_structure=fitter.names[single],
        single_log_likelihood=alone[single].log_likelihood,
        carry_over=name,
        with_preferences=fitter.report(name, solutions[name]),
    )


def _extra_parameters(model: Model, optimum: Optimum, single: int) -> int:
    """Those of the structures it uses, and the prior's, less the single structure's. At least one switch's worth."""
    counts = [len(model.free(structure)) for structure in range(model.shape[1])]
    used = sum(counts[structure] for structure in used_structures(optimum.belief))
    return max(used - counts[single], min(counts)) + 1
