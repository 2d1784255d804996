import numpy as np
import pytest
from hypothesis import given, settings

from dsl_core import api
from dsl_core.analysis.fitting import Fitter
from dsl_core.inference import optimise, replays
from dsl_core.inference.metropolis import run_chains
from dsl_core.inference.particle_filter import sweep
from dsl_core.inference.replays import new_tree
from tests.support import (
    by_listing,
    paper_log_prior,
    random_parameters,
    random_table,
    record_of,
    seeds,
    separate_scorer,
)


def listed(seed, sessions):
    rng = np.random.default_rng(seed)
    record, parameters = record_of(random_table(rng, sessions)), random_parameters(rng)
    scorer = separate_scorer(record, parameters)

    def log_joint(line):
        prior = paper_log_prior(line, parameters["crp"]["alpha"])
        return prior + sum(scorer(line)) if np.isfinite(prior) else prior

    return record, parameters, *by_listing(sessions, 4, log_joint)


def sampler_inputs(record, parameters):
    fixed = api.Settings(parameters=parameters)
    model, at = Fitter(record, fixed, "").model, fixed.unpack(parameters, None)
    return model.learners.arrays, new_tree(model.learners.arrays, at.rules, 10_000), model.prior.at(at.prior)


@settings(max_examples=20)
@given(seeds)
def test_the_default_posterior_equals_listing_every_timeline(seed):
    record, parameters, evidence, posterior = listed(seed, 6)
    fit = api.fit(record, api.Settings(parameters=parameters, carry_over="separate", timeline_only=True)).lead
    assert evidence - 0.02 < fit.log_likelihood <= evidence + 1e-9
    np.testing.assert_allclose(fit.posterior, posterior, atol=0.01)
    assert fit.converged


@pytest.mark.parametrize("seed", [1, 2])
def test_the_particle_filter_alone_samples_the_posterior_when_it_looks_to_the_end(seed):
    record, parameters, _, posterior = listed(seed, 5)
    rng, reference, visits = np.random.default_rng(0), np.zeros(5, np.int8), np.zeros((5, 4))
    inputs = sampler_inputs(record, parameters)
    for _ in range(8000):
        particles, weights, _ = sweep(*inputs, reference, 4, 5, rng)
        reference = particles[rng.choice(4, p=weights)]
        visits[range(5), reference] += 1 / 8000
    np.testing.assert_allclose(visits, posterior, atol=0.03)


def test_the_plain_filter_estimates_the_likelihood_without_bias():
    record, parameters, evidence, _ = listed(3, 5)
    rng, inputs = np.random.default_rng(0), sampler_inputs(record, parameters)
    estimates = [sweep(*inputs, None, 10, 1, rng).log_evidence for _ in range(3000)]
    assert np.exp(np.subtract(estimates, evidence)).mean() == pytest.approx(1, abs=0.03)


@pytest.mark.parametrize("seed", [1, 2])
def test_metropolis_moves_alone_sample_the_posterior_whatever_they_favour(seed):
    record, parameters, _, posterior = listed(seed, 5)
    rng = np.random.default_rng(0)
    appeal = rng.uniform(0.2, 1, (5, 4))
    chains = run_chains(*sampler_inputs(record, parameters), np.zeros((1, 5), np.int8), appeal, 400_000, rng)
    visits = [[chains.visits[column == each].sum() for each in range(4)] for column in chains.timelines.T]
    np.testing.assert_allclose(np.array(visits) / 400_000, posterior, atol=0.02)


def test_a_full_tree_of_replays_changes_nothing(monkeypatch):
    record = api.simulate(api.Scenario(session_lengths=(15,) * 10))
    fixed = api.Settings(timeline_only=True, carry_over="separate", search=api.Search(particles=2, look_ahead=1))
    roomy = api.fit(record, fixed)
    monkeypatch.setattr(replays, "TREE_BYTES", 0)
    assert api.fit(record, fixed) == roomy


def test_too_many_timelines_to_list_is_reported_and_the_posterior_stays_right():
    """With no learning all structures are alike, so `shared` gives the exact answer for `separate` too."""
    rng = np.random.default_rng(0)
    idle = {name: dict.fromkeys(own, 1e-6) for name, own in random_parameters(rng).items()} | {"crp": {"alpha": 5}}
    result = api.fit(record_of(random_table(rng, 30, 3)), api.Settings(parameters=idle, timeline_only=True))
    assert result.fits["separate"].doubts == ["timelines"]
    assert result.fits["separate"].log_likelihood == pytest.approx(result.fits["shared"].log_likelihood, abs=0.1)
    assert "with caution" in api.summary(result)[0]
    np.testing.assert_allclose(result.fits["separate"].posterior, result.fits["shared"].posterior, atol=0.06)


@pytest.mark.parametrize("has_pygmo", sorted({optimise.HAS_PYGMO, False}))
def test_both_optimisers_find_peaks_inside_and_on_the_edge(monkeypatch, has_pygmo):
    monkeypatch.setattr(optimise, "HAS_PYGMO", has_pygmo)
    peak, _ = optimise.climb(lambda at: -((at[0] - 0.3) ** 2) * 50 - (at[1] - 1.4) ** 2, [0.9, 0.1], 1e-4)
    assert peak == pytest.approx([0.3, 1], abs=1e-3)

    def two_hills(at):
        return max(-abs(at[0] - 0.1), 1 - 5 * abs(at[0] - 0.8)) - abs(at[1] - 0.5)

    assert optimise.evolve(two_hills, [0.1, 0.5], 20, np.random.default_rng(0))[0] == pytest.approx(0.8, abs=0.05)
