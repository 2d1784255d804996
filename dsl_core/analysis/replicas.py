"""Animals simulated from a fit, to hold against the real one."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from dsl_core.analysis.behaviour import curve_counts, per_session
from dsl_core.analysis.fitting import Fitter
from dsl_core.analysis.results import Band, Replicas, Result
from dsl_core.analysis.settings import Settings
from dsl_core.learning.carry_over import RunawayError, simulate_record
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import OTHER, Record

ANIMALS = 200


def replicate(record: Record, settings: Settings, result: Result, progress: Progress = quietly) -> Replicas:
    """Each runs freely, on a timeline drawn from the posterior, with the real session lengths, starts and times."""
    fitter = Fitter(record, settings, "replicas")
    parameters, belief = fitter.resume(result.best, result.lead)
    plan, paths, curves = _plan_like(record), np.diff(record.bounds), []
    for index, timeline in enumerate(fitter.rng.choice(belief.timelines, ANIMALS, p=belief.weights)):
        progress(index / ANIMALS)
        with suppress(RunawayError):
            animal = simulate_record(plan, fitter.agents(parameters), timeline, result.best, fitter.rng)
            curves.append([counts / paths for counts in curve_counts(animal).values()])
    if len(curves) < ANIMALS / 2:
        return Replicas(animals=0, bands={})
    low, median, high = np.quantile(curves, [0.05, 0.5, 0.95], axis=0, method="nearest")
    measured = curve_counts(record)
    real = np.array(list(measured.values())) / paths
    inside = ((low <= real) & (real <= high)).mean(axis=1)
    bands = {
        name: Band(low=low[at].tolist(), median=median[at].tolist(), high=high[at].tolist(), inside=inside[at])
        for at, name in enumerate(measured)
    }
    return Replicas(animals=len(curves), bands=bands)


def _plan_like(record: Record) -> Record:
    """The model makes no `other` paths, so simulated animals skip them; rates are over the real number of paths."""
    scored = record.path != OTHER
    plan = record.with_rows(scored, np.append(0, per_session(record, scored).cumsum()).astype(np.int64))
    return replace(plan, seconds=np.where(plan.seconds > 0, plan.seconds, np.median(plan.seconds[plan.seconds > 0])))
