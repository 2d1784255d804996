import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import betaln, gammaln

from dsl_core.inference.exact import ExactPass
from dsl_core.inference.prior import log_priors, paper_prior
from tests.support import by_listing, paper_log_prior, seeds

PRIOR = paper_prior(np.array([False, True, False, True]))


@given(seeds, st.integers(1, 5), st.sampled_from([0.1, 3, 40, 9000]), st.sampled_from([1e-6, 0.5, 5]))
def test_the_pass_equals_listing_every_timeline(seed, sessions, spread, concentration):
    scores = -spread * np.random.default_rng(seed).random((sessions, 4))
    evidence, posterior = by_listing(
        sessions, 4, lambda line: paper_log_prior(line, concentration) + scores[range(sessions), line].sum()
    )
    found = ExactPass(sessions, PRIOR.at(1.0)).smooth(scores, PRIOR.at(float(concentration)))
    assert found.is_exact
    assert found.log_likelihood == pytest.approx(evidence, abs=1e-6)
    np.testing.assert_allclose(found.posterior, posterior, atol=1e-6)


@given(st.lists(st.integers(0, 3), min_size=1, max_size=30), st.floats(1e-6, 5))
def test_the_prior_is_the_papers(timeline, concentration):
    found = log_priors(PRIOR.at(concentration), np.array([timeline], np.int8))[0]
    assert found == pytest.approx(paper_log_prior(timeline, concentration))


def test_with_no_data_the_chances_of_all_timelines_sum_to_one():
    assert ExactPass(43, PRIOR.at(1.0)).smooth(np.zeros((43, 4)), PRIOR.at(2.0)).log_likelihood == pytest.approx(
        0, abs=1e-7
    )


def test_a_long_record_matches_the_closed_form_of_the_urn():
    """Sessions 1 and 2 fix two structures, and the other 428 cannot tell them apart."""
    scores = np.tile([0.0, -500, -500, 0], (430, 1))
    scores[0, 3] = scores[1, 0] = -500
    scores[2:, 0] = np.log(0.9)
    uses = np.arange(429)
    ways = gammaln(429) - gammaln(uses + 1) - gammaln(429 - uses)
    urn = np.logaddexp.reduce(ways + betaln(2 + uses, 2 + 428 - uses) - betaln(2, 2) + uses * np.log(0.9))
    found = ExactPass(430, PRIOR.at(1.0)).smooth(scores, PRIOR.at(2.0))
    assert found.log_likelihood == pytest.approx(np.log(1 / 4 * (2 / 3) / 3) + urn, abs=1e-6)


def test_pruning_never_loses_more_than_it_reports():
    scores = -np.random.default_rng(0).random((260, 4)) * 6
    exact = ExactPass(260, PRIOR.at(1.0))
    quick, full = exact.quick(scores, PRIOR.at(3.0)), exact.smooth(scores, PRIOR.at(3.0))
    assert not quick.is_exact
    assert quick.log_likelihood - 1e-9 <= full.log_likelihood <= np.logaddexp(quick.log_likelihood, quick.log_left_out)


def test_drawn_timelines_follow_the_posterior():
    rng, exact = np.random.default_rng(1), ExactPass(12, PRIOR.at(1.0))
    posterior = exact.smooth(-2 * rng.random((12, 4)), PRIOR.at(2.0)).posterior
    drawn = exact.draw(20_000, rng)
    np.testing.assert_allclose(np.eye(4)[drawn].mean(axis=0), posterior, atol=0.015)
    assert np.isfinite(log_priors(PRIOR.at(2.0), drawn)).all()
