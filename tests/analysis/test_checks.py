import math

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.stats import binomtest

from dsl_core import api
from dsl_core.analysis.intervals import profile
from dsl_core.analysis.proportions import share_of
from dsl_core.analysis.published import PARAMETERS
from dsl_core.analysis.recovery import Trial, summarise
from dsl_core.inference import em
from dsl_core.learning.rule import Parameter
from dsl_core.wording.phrases import spans
from dsl_core.wording.verdicts import replicas_verdict
from tests.support import HEADER, random_table, record_of, seeds

SWITCHING = api.Scenario(timeline=("coaca-place",) * 5 + ("drl-origin",) * 13)
QUICK = api.Settings(timeline_only=True)


@pytest.fixture(scope="module")
def switcher():
    return api.fit(api.simulate(SWITCHING, seed=3))


def test_a_planted_switch_is_found_dated_and_supported(switcher):
    given_to_truth = [
        row[switcher.structures.index(name)]
        for row, name in zip(switcher.lead.posterior, SWITCHING.timeline, strict=True)
    ]
    assert np.mean(given_to_truth) > 0.9
    assert (switcher.best, switcher.switch_supported, switcher.lead.lasting_switch.session) == ("separate", True, 6)
    assert "The lasting switch came at session 6" in " ".join(api.summary(switcher))


def test_intervals_hold_the_planted_parameters(switcher):
    for structure in SWITCHING.structures:
        for name, interval in switcher.intervals.by_carry_over["separate"][structure].items():
            assert interval.low <= PARAMETERS["rat1"][structure][name] <= interval.high


def test_the_true_model_predicts_better_than_its_rivals(switcher):
    loss = switcher.prediction.loss
    assert loss["model"] < min(loss["fixed path preference"], loss["win-stay/lose-shift"], loss["chance"])
    assert math.log(2) < loss["chance"] <= math.log(3)


def test_the_band_holds_a_true_model_and_exposes_a_false_one(switcher):
    assert switcher.replicas.bands["success"].inside >= 0.8
    wrong = PARAMETERS["rat1"] | {name: {"alpha": 1e-4, "lambda": 0.5} for name in ("drl-place", "drl-origin")}
    wrong |= {name: {"alpha": 1e-4, "gamma": 0.5} for name in ("coaca-place", "coaca-origin")}
    result = api.fit(api.simulate(SWITCHING, seed=3), api.Settings(parameters=wrong, carry_over="shared"))
    assert replicas_verdict(result.replicas).tone == "caution"
    assert result.switch_supported is None


def test_path_preferences_are_recovered_and_not_taken_for_a_switch():
    liking = {"stem": -3.0, "return arm": -1.0}
    result = api.fit(api.simulate(api.Scenario(structures=("drl-origin",), preferences=liking), seed=2))
    assert result.switch_supported is False
    assert result.switch.with_preferences.preferences == pytest.approx(liking, abs=0.5)


def test_prediction_counts_later_choices_by_hand():
    text = f"{HEADER}\nr,1,LF,good,1,,1,1\nr,1,RF,good,1,,1,1\nr,2,LF,good,1,,1,1\nr,2,RF,inverse,0,,1,1\n"
    loss = api.fit(record_of(text)).prediction.loss
    assert loss["chance"] == pytest.approx((3 * math.log(3) + math.log(2)) / 4)
    assert loss["fixed path preference"] == pytest.approx(-(math.log(1.5 / 4) + math.log(0.5 / 4)) / 4)


def test_a_profile_interval_of_a_gaussian_is_its_marginal_one():
    precision = np.linalg.inv([[0.01, 0.008], [0.008, 0.01]])
    free = [Parameter("a", "", 0, 1), Parameter("b", "", 0, 1)]
    found = profile(lambda at: -(np.subtract(at, 0.5) @ precision @ np.subtract(at, 0.5)) / 2, free, [0.5, 0.5])["a"]
    assert (found.low, found.high) == pytest.approx((0.5 - 0.196, 0.5 + 0.196), abs=0.003)


@pytest.mark.parametrize("edge", [0.0, 1.0])
def test_a_peak_on_a_bound_and_a_flat_likelihood_are_named(edge):
    free = [Parameter("a", "", 0, 1), Parameter("b", "", 0, 1)]
    found = profile(lambda at: -19.2 * abs(at[0] - edge), free, [edge, 0.5])
    assert (found["a"].status, found["b"].status) == ("at its bound", "not determined")
    assert found["a"].high - found["a"].low == pytest.approx(0.1, abs=0.002)


@pytest.mark.parametrize(("won", "count"), [(0, 1), (3, 10), (50, 50)])
def test_intervals_for_shares_are_wilsons(won, count):
    share = share_of(won / count, count)
    assert (share.low, share.high) == pytest.approx(tuple(binomtest(won, count).proportion_ci(method="wilson")))


@settings(max_examples=12)
@given(seeds)
def test_any_small_record_gives_a_whole_result(seed):
    rng = np.random.default_rng(seed)
    result = api.fit(record_of(random_table(rng, rng.integers(1, 5), rng.integers(1, 6))))
    assert api.Result.model_validate_json(result.model_dump_json()) == result
    assert np.sum(result.lead.posterior, axis=1) == pytest.approx(1)
    assert api.summary(result)


def test_an_animal_with_no_reward_gets_no_confident_answer():
    result = api.fit(record_of(HEADER + "".join(f"\nr,{session},LF,loop,0,,1,1" * 20 for session in (1, 2, 3))))
    assert np.max(result.lead.posterior) < 0.5
    assert result.switch_supported is False
    assert "cannot tell" in api.summary(result)[0]


def test_a_search_that_is_cut_short_says_so_first(monkeypatch):
    monkeypatch.setattr(em, "FINE_GAIN", -math.inf)
    monkeypatch.setattr(em, "MOST_ROUNDS", 2)
    result = api.fit(api.simulate(SWITCHING), QUICK)
    assert not result.lead.converged
    assert "still improving" in api.summary(result)[0]


def test_results_do_not_depend_on_workers_or_neighbours():
    records = [api.simulate(api.Scenario(session_lengths=(30,) * 5), animal=each) for each in range(3)]
    assert api.fit_all(records, workers=2) == api.fit_all(records[::-1], workers=1)[::-1]


def test_the_papers_cases_are_recovered():
    recovery = api.recover(api.Study(scenarios=api.paper_scenarios()[::5], animals=2), workers=1)
    assert len(recovery.table) == 10
    assert all(row.right.value >= row.published - 0.1 for row in recovery.table)
    assert (recovery.false_switches.value, recovery.switches_found.value) == (0, 1)


def test_a_study_is_summed_as_by_hand():
    a, b = "coaca-place", "drl-origin"
    case = api.Scenario(session_lengths=(5, 5, 5))
    trials = [
        Trial(
            case=case.case,
            true_timeline=[a, a, b],
            timeline=[a, b, b],
            confidence=[1, 0.95, 0.5],
            switch_supported=True,
        ),
        Trial(
            case=case.case, true_timeline=[a, b, b], timeline=[a, b, b], confidence=[1, 1, 0.2], switch_supported=False
        ),
        Trial(case=case.case),
    ]
    found = summarise(api.Study(scenarios=(case,)), trials)
    assert [(row.right.value, row.right.count, row.published) for row in found.table] == [
        (2 / 3, 2, None),
        (1, 2, None),
    ]
    assert (found.confident_right.value, found.switches_found.value, found.unstable) == (0.75, 0.5, 1)


def test_sessions_are_worded_as_spans():
    assert spans(range(1, 10), [at in (1, 3, 4, 6, 7, 8) for at in range(1, 10)]) == "sessions 1, 3, 4 and 6 to 8"
