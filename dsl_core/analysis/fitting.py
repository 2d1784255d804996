"""Fit one animal: parameters and timeline under each carry-over."""

from collections.abc import Sequence
from zlib import crc32

import numpy as np

from dsl_core.analysis.results import Explanation, Fit, LastingSwitch, Result
from dsl_core.analysis.settings import Settings
from dsl_core.arrays import FloatArray
from dsl_core.inference import em
from dsl_core.inference.em import Optimum, Solution
from dsl_core.inference.model import Belief, CarryOver, Model, Parameters
from dsl_core.inference.separate import Separate
from dsl_core.inference.shared import Shared
from dsl_core.learning.agent import Agent
from dsl_core.learning.blocks import in_blocks
from dsl_core.learning.carry_over import CarryOverName, path_probabilities
from dsl_core.learning.learners import Learners
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.record import Record

SHORTEST_LASTING = 3  # sessions
SHARED_LEADS_WITHIN = 0.1  # nats; its likelihood is exact


class Fitter:
    """One record under one set of settings. `purpose` gives each use of a seed its own random numbers."""

    def __init__(
        self,
        record: Record,
        settings: Settings,
        purpose: str,
        fits_preferences: bool = False,
        baseline: FloatArray | None = None,
    ) -> None:
        record = in_blocks(record, settings.block_episodes)
        self.record, self.settings = record, settings
        self.rng = np.random.default_rng([settings.seed, crc32(purpose.encode())])
        self._has_baseline = baseline is not None
        self.preferences = record.maze.preferences + ("turning biases",) * self._has_baseline
        self.names = [structure.name for structure in settings.candidates]
        learners, count = Learners(record, settings.candidates, baseline), len(self.preferences)
        self.model = Model(
            learners,
            settings.timeline_prior,
            settings.reward_size,
            count,
            fits_preferences and count > 0,
            settings.fit_reward_size,
        )

    def carry_over(self, name: CarryOverName) -> CarryOver:
        return (Shared if name == "shared" else Separate)(self.model, self.settings.search, self.rng)

    def solve(
        self, names: Sequence[CarryOverName], progress: Progress,
        preferences: FloatArray | None = None, hints: Sequence[Explanation] = (),
    ) -> dict[CarryOverName, Solution]:  # fmt: skip
        """Each carry-over also starts from the optima of the one before, and from `hints`."""
        guess = self.model.first_guess()
        if preferences is not None:
            guess = guess._replace(preferences=preferences)
        known = [(self.parameters_of(hint), np.array([self.names.index(n) for n in hint.timeline])) for hint in hints]
        solutions = {}
        for index, name in enumerate(names):
            carry_over = self.carry_over(name)
            if self.settings.parameters is None:
                reporter = part_of(progress, index, len(names))
                solutions[name] = em.fit(carry_over, self.settings.search, guess, known, self.rng, reporter)
            else:
                solutions[name] = em.infer(
                    carry_over, self.settings.unpack(self.settings.parameters, guess.preferences)
                )
            known += [(optimum.parameters, optimum.belief.timeline) for optimum in solutions[name].optima]
        return solutions

    def parameters_of(self, explanation: Explanation) -> Parameters:
        preferences = [explanation.preferences.get(name, 0.0) for name in self.preferences]
        return self.settings.unpack(explanation.estimates, np.array(preferences))

    def resume(self, name: CarryOverName, explanation: Explanation) -> Optimum:
        """A stored result with its set of timelines, which is not stored, found again."""
        timeline = np.array([self.names.index(each) for each in explanation.timeline])
        return em.infer(self.carry_over(name), self.parameters_of(explanation), [timeline]).optima[0]

    def agents(self, parameters: Parameters) -> list[Agent]:
        pairs = zip(self.settings.candidates, parameters.rules, strict=True)
        return [Agent(self.record.maze, structure, row, parameters.preferences) for structure, row in pairs]

    def report(self, name: CarryOverName, solution: Solution) -> Fit:
        best, *rivals = solution.optima
        chances = np.empty(0)
        if not self._has_baseline:
            chances = path_probabilities(self.record, self.agents(best.parameters), best.belief.timeline, name)
        return Fit(
            **dict(self.explain(best)),
            rivals=[self.explain(rival) for rival in rivals],
            converged=not solution.doubts,
            doubts=solution.doubts,
            path_probabilities=np.nan_to_num(chances).round(4).tolist(),
        )

    def explain(self, optimum: Optimum) -> Explanation:
        parameters, belief = optimum
        estimates = self.settings.name(parameters)
        determined = [self.names[each] for each in used_structures(belief)]
        if len(determined) > 1:
            determined.append(self.model.prior.name)
        is_fixed = self.settings.parameters is not None
        preferences = zip(self.preferences, parameters.preferences.tolist(), strict=True)
        return Explanation(
            log_likelihood=belief.log_likelihood,
            timeline=[self.names[each] for each in belief.timeline],
            posterior=belief.posterior.round(8).tolist(),
            map_posterior=_summed(belief, [each.map.name for each in self.settings.candidates]),
            rule_posterior=_summed(belief, [each.rule.name for each in self.settings.candidates]),
            parameters={owner: own if is_fixed or owner in determined else None for owner, own in estimates.items()},
            estimates=estimates,
            preferences=dict(preferences) if self.model.fits_preferences else {},
            lasting_switch=self._lasting_switch(belief),
        )

    def _lasting_switch(self, belief: Belief) -> LastingSwitch | None:
        differs = belief.timelines != belief.timelines[:, -1:]
        onsets = (differs * np.arange(1, differs.shape[1] + 1)).max(axis=1)  # 0 if it never switches
        running = np.bincount(onsets, belief.weights, differs.shape[1])[1:].cumsum()
        if len(set(belief.timeline.tolist())) == 1 or running[-1] == 0:
            return None
        quantiles = running.searchsorted(np.array([0.025, 0.5, 0.975]) * running[-1]) + 1
        if differs.shape[1] - quantiles[1] < min(SHORTEST_LASTING, differs.shape[1] // 2):
            return None
        low, middle, high = (self.record.sessions[at] for at in quantiles)
        return LastingSwitch(probability=min(running[-1], 1.0), session=middle, earliest=low, latest=high)


def _summed(belief: Belief, parts: list[str]) -> dict[str, list[float]]:
    return {
        part: belief.posterior[:, np.array(parts) == part].sum(axis=1).round(8).tolist()
        for part in dict.fromkeys(parts)
    }


def used_structures(belief: Belief) -> list[int]:
    """Those that lead some session, or that are expected to have at least one. The data say nothing of the rest."""
    return sorted({*belief.timeline.tolist(), *np.flatnonzero(belief.posterior.sum(axis=0) >= 1).tolist()})


def leader(log_likelihoods: dict[CarryOverName, float]) -> CarryOverName:
    return max(log_likelihoods, key=lambda name: log_likelihoods[name] + SHARED_LEADS_WITHIN * (name == "shared"))


def fit_timeline(
    record: Record, settings: Settings, progress: Progress = quietly, baseline: FloatArray | None = None
) -> Result:
    """Parameters and posterior, without the checks."""
    fitter = Fitter(record, settings, "timeline", baseline is not None, baseline)
    record = fitter.record
    solutions = fitter.solve(settings.carry_overs, progress, None if baseline is None else np.ones(1))
    fits = {name: fitter.report(name, solution) for name, solution in solutions.items()}
    by_session = zip(record.sessions, *(fit.timeline for fit in fits.values()), strict=True)
    return Result(
        subject=record.subject,
        sessions=list(record.sessions),
        unit=record.unit,
        block_sessions=list(record.block_sessions),
        structures=fitter.names,
        best=leader({name: fit.log_likelihood for name, fit in fits.items()}),
        fits=fits,
        disagreements=[session for session, *names in by_session if len(set(names)) > 1],
        notes=list(record.notes),
    )
