import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.analysis.fitting import Fitter
from dsl_core.inference import shared
from dsl_core.inference.exact import ExactPass
from dsl_core.inference.prior import restaurant_prior, sticky_prior
from dsl_core.learning.blocks import in_blocks
from dsl_core.learning.learners import Learners
from dsl_core.learning.structures import STRUCTURES
from tests.support import HEADER, by_listing, random_table, record_of, seeds

RULES = ("coaca", "drl", "model", "successor", "habit", "wsls")
QUICK = {"timeline_only": True}


def plain_log_prior(name, line, value, count):
    if name == "sticky":
        return sum(math.log(value / count + (1 - value) * (a == b)) for a, b in pairwise(line)) - math.log(count)
    return sum(math.log((line[:at].count(each) + value / count) / (at + value)) for at, each in enumerate(line))


@given(seeds, st.sampled_from(["sticky", "restaurant"]), st.floats(1e-6, 1), st.integers(1, 5), st.integers(1, 4))
def test_the_other_priors_sum_as_listing_does(seed, name, value, count, sessions):
    scores, prior = (
        -8 * np.random.default_rng(seed).random((sessions, count)),
        (sticky_prior if name == "sticky" else restaurant_prior)(count),
    )
    evidence, posterior = by_listing(
        sessions, count, lambda line: plain_log_prior(name, line, value, count) + scores[range(sessions), line].sum()
    )
    found = ExactPass(sessions, prior.at(1.0)).smooth(scores, prior.at(value))
    assert found.log_likelihood == pytest.approx(evidence, abs=1e-6)
    np.testing.assert_allclose(found.posterior, posterior, atol=1e-6)


def test_where_counting_is_too_costly_sampling_gives_the_same_answer(monkeypatch):
    record = api.simulate(api.Scenario(session_lengths=(25,) * 10))
    settings = api.Settings(prior="restaurant", carry_over="shared", **QUICK)
    exact = api.fit(record, settings).lead
    monkeypatch.setattr(shared, "is_countable", lambda *_: False)
    sampled = api.fit(record, settings.model_copy(update={"parameters": exact.estimates})).lead
    assert sampled.log_likelihood == pytest.approx(exact.log_likelihood, abs=0.05)
    np.testing.assert_allclose(sampled.posterior, exact.posterior, atol=0.03)


def test_every_structure_at_once_still_finds_a_planted_one():
    record = api.simulate(api.Scenario(structures=("wsls-place",), session_lengths=(80,) * 5))
    names = tuple(f"{rule}-{kind}" for rule in RULES for kind in ("place", "origin", "two-origins", "path"))
    assert set(api.fit(record, api.Settings(structures=names, prior="restaurant", **QUICK)).lead.timeline) == {
        "wsls-place"
    }


@pytest.mark.parametrize("rule", RULES)
def test_each_rule_is_recovered_among_all_the_others(rule):
    scenario = api.Scenario(
        maze=api.load_maze("w-track"),
        structures=(f"{rule}-origin",),
        parameters={"coaca-origin": {"alpha": 0.03, "gamma": 0.4}},
        session_lengths=(120,) * 8,
    )
    settings = api.Settings(structures=tuple(f"{each}-origin" for each in RULES), **QUICK)
    (row,) = api.recover(api.Study(scenarios=(scenario,), animals=3, settings=settings), workers=1).table
    assert row.right.value >= 0.6


def second_session(structure, *parameters):
    text = f"{HEADER}\nr,1,LF,good,1,,1,3\nr,2,LF,good,1,,1,1\n"
    return Learners(record_of(text), [STRUCTURES[structure]]).scores(0, np.array([*parameters, 5.0]))[1]


def chosen(value):
    return value - math.log(math.exp(value) + 2)


def test_the_new_rules_by_hand():
    reward = 0.2 * 5 * math.exp(-0.3)
    assert second_session("habit-origin", 0.25, 4) == pytest.approx(2 * chosen(1))
    assert second_session("model-origin", 0.2, 0.5) == pytest.approx(chosen(0) + chosen(reward))
    assert second_session("successor-origin", 0.2, 0.5) == pytest.approx(
        chosen(0.5 * math.exp(-0.1) * 0.2 * reward) + chosen(reward)
    )


def test_a_planted_reward_size_is_recovered():
    record = api.simulate(api.Scenario(structures=("drl-origin",), reward_size=2.5))
    fitted = api.fit(record, api.Settings(fit_reward_size=True, **QUICK)).lead.parameters["drl-origin"]
    assert fitted["reward_size"] == pytest.approx(2.5, abs=0.4)


@given(seeds, st.integers(1, 3), st.sampled_from(["coaca-two-origins", "drl-origin", "model-path"]))
def test_cutting_sessions_into_blocks_changes_no_learning(seed, episodes, structure):
    record = record_of(random_table(np.random.default_rng(seed), 3, 25))
    blocks, row = in_blocks(record, episodes), np.array([0.3, 0.6, 5])
    by_block = Learners(blocks, [STRUCTURES[structure]]).scores(0, row)
    by_session = Learners(record, [STRUCTURES[structure]]).scores(0, row)
    assert np.bincount(np.array(blocks.block_sessions) - 1, by_block) == pytest.approx(by_session)


def test_blocks_find_a_switch_in_the_middle_of_a_session():
    halves = api.simulate(
        api.Scenario(structures=("wsls-place", "drl-origin"), session_lengths=(400, 400), mixed_until=1), seed=1
    )
    result = api.fit(
        replace(halves, sessions=(1,), bounds=np.array([0, 800]), true_timeline=None),
        api.Settings(structures=("wsls-place", "drl-origin"), block_episodes=10),
    )
    starts = in_blocks(replace(halves, sessions=(1,), bounds=np.array([0, 800]), true_timeline=None), 10).bounds
    assert result.switch_supported
    assert abs(starts[result.lead.lasting_switch.session - 1] - 400) < 80
    assert "at block" in " ".join(api.summary(result))
    assert result.replicas.bands["success"].inside > 0.6


def test_each_choice_is_exported_with_its_time_and_adds_up_to_the_likelihood():
    record = record_of(f"{HEADER}\nr,1,LF,other,0,7,,\nr,1,LF,good,1,4,1,3\nr,2,LF,good,1,2,1,1\n")
    settings = api.Settings(
        structures=("drl-origin",),
        parameters={"drl-origin": {"alpha": 0.2, "lambda": 0.5}, "sticky": {"redraw": 0.1}},
        **QUICK,
    )
    result = api.fit(record, settings)
    header, *rows = api.signals(record, settings, result)
    table = dict(zip(header, zip(*rows, strict=True), strict=True))
    assert (table["start_s"], table["end_s"], table["choice"][:2]) == ((7, 8, 0, 1), (8, 11, 1, 2), ("LF A", "A B RF"))
    assert table["prediction_error"][:2] == pytest.approx((0, 5 * math.exp(-0.3)), abs=1e-6)
    assert table["value"][3] == pytest.approx(math.exp(-0.3), abs=1e-6)
    assert np.log(table["probability"]).sum() == pytest.approx(result.lead.log_likelihood, abs=1e-4)


@pytest.mark.real_data
def test_the_w_track_rat(shared, expected):
    (record,), reference = api.read(shared / "data/alternation/wtrack.csv", maze="w-track"), expected("wtrack")
    fixed = api.Settings(parameters=reference["parameters"], **QUICK)
    learners, rows = Fitter(record, fixed, "").model.learners, fixed.unpack(fixed.parameters, None).rules
    for index, name in enumerate(fixed.structures):
        assert learners.scores(index, rows[index]) == pytest.approx(
            reference["session_log_likelihoods"][name], abs=1e-6
        )
    assert api.fit(record, fixed).fits["shared"].log_likelihood == pytest.approx(
        reference["shared_log_likelihood"], abs=1e-6
    )
    result = api.fit(record)
    assert min(result.lead.map_posterior["origin"][-5:]) > 0.99
    assert all(name.endswith("origin") for each in result.episodes.definitions for name in each.timeline[-5:])
    assert "depends on how an episode is defined" in " ".join(api.summary(result))
