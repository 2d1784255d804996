import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsl_core.analysis.published import PARAMETERS
from dsl_core.learning.learners import Learners
from dsl_core.learning.softmax import PENALTY
from dsl_core.learning.structures import PAPER_STRUCTURES, STRUCTURES
from tests.support import HEADER, random_parameters, random_table, record_of, seeds, separate_scorer

THERE_AND_BACK = f"{HEADER}\nr,1,LF,good,1,,1,3\nr,1,RF,good,1,,2,2\nr,2,LF,good,1,,1,1\n"


def scores(text, structure, *parameters, preferences=(0, 0)):
    learners = Learners(record_of(text), [STRUCTURES[structure]])
    learners.prefer(np.array(preferences, float))
    return learners.scores(0, np.array([*parameters, 5.0]))


def among_zeros(value, rivals=2):
    return value - math.log(math.exp(value) + rivals)


def test_coaca_shares_an_episodes_reward_by_duration_then_forgets():
    first_leg, second_leg = (0.1 * 10 * seconds / 8 * (1 - 0.4) for seconds in (1, 3))
    expected = [4 * math.log(1 / 3), among_zeros(first_leg) + among_zeros(second_leg)]
    assert scores(THERE_AND_BACK, "coaca-origin", 0.1, 0.4) == pytest.approx(expected)


def test_drl_passes_each_error_back_along_the_episode():
    d = [math.exp(-0.1 * seconds) for seconds in (1, 3, 2, 2)]
    at_first_reward, at_second = 0.2 * d[1] * 5, 0.2 * d[3] * 5
    second_leg = at_first_reward + at_second * 0.5 * d[2] * 0.5 * d[1]
    expected = among_zeros(second_leg * 0.5 * d[0]) + among_zeros(second_leg)
    assert scores(THERE_AND_BACK, "drl-origin", 0.2, 0.5)[1] == pytest.approx(expected)


def test_the_place_map_confuses_a_good_path_with_the_loop_from_the_other_feeder():
    text = f"{HEADER}\nr,1,LF,good,1,,1,1\nr,2,RF,loop,0,,1,1\n"
    assert scores(text, "coaca-place", 0.4, 0)[1] == pytest.approx(math.log(1 / 3) + among_zeros(1))
    assert scores(text, "coaca-origin", 0.4, 0)[1] == pytest.approx(2 * math.log(1 / 3))


def test_win_stay_pulls_towards_a_win_and_pushes_from_a_loss():
    text = f"{HEADER}\nr,1,LF,good,1,,1,1\nr,1,RF,shortcut,0,,1,\nr,2,LF,good,1,,1,1\nr,2,RF,shortcut,0,,1,\n"
    assert scores(text, "wsls-origin", 2, 1)[1] == pytest.approx(2 * among_zeros(2) + among_zeros(-1))


def test_preferences_shift_the_first_choice_only():
    total = 1 + math.exp(-2) + math.exp(1)
    text = f"{HEADER}\nr,1,RF,inverse,0,,1,1\n"
    assert scores(text, "drl-place", 0.1, 0.1, preferences=(-2, 1))[0] == pytest.approx(-2 - math.log(total * 2))


@given(st.floats(0, 2000))
def test_the_softmax_is_exact_at_any_distance(value):
    text = f"{HEADER}\nr,1,LF,shortcut,1,,1,\nr,2,LF,inverse,0,,1,1\n"
    exact = -np.logaddexp(value, math.log(2)) - math.log(2)
    assert scores(text, "coaca-origin", value / 5, 0)[1] == pytest.approx(exact, abs=1e-12)


def test_overflowing_values_get_a_finite_penalty():
    text = HEADER + "\nr,1,LF,loop,1,,0.06,0.06" * 3000
    assert scores(text, "drl-origin", 50, 1)[0] == PENALTY


@pytest.mark.real_data
@given(seeds)
def test_random_records_score_as_in_plain_python(yardstick, tmp_path, seed):
    rng = np.random.default_rng(seed)
    text, parameters, timeline = random_table(rng, 8), random_parameters(rng), rng.integers(4, size=8).tolist()
    (tmp_path / "r.csv").write_text(text)
    names = [PAPER_STRUCTURES[each] for each in timeline]
    plain = yardstick.session_log_likelihoods(yardstick.read_sessions(tmp_path / "r.csv"), parameters, names)
    assert separate_scorer(record_of(text), parameters)(timeline) == pytest.approx(plain, abs=1e-9)


@pytest.mark.real_data
@pytest.mark.parametrize("rat", ["rat1", "rat5"])
def test_real_rats_score_as_expected_at_the_published_parameters(rats, expected, rat):
    reference = expected("tmaze-at-published-parameters")[rat]
    scorer, mixed = separate_scorer(rats[rat], PARAMETERS[rat]), reference["mixed_timeline"]
    for index, name in enumerate(PAPER_STRUCTURES):
        alone = reference["session_log_likelihoods"][name]
        assert scorer([index] * len(alone)) == pytest.approx(alone, abs=1e-6)
    timeline = [PAPER_STRUCTURES.index(name) for name in mixed["timeline"]]
    assert scorer(timeline) == pytest.approx(mixed["session_log_likelihoods"], abs=1e-6)


@pytest.mark.real_data
def test_the_built_in_parameters_are_the_published_ones(expected):
    assert {rat: expected(f"published-parameters/{rat}") for rat in PARAMETERS} == PARAMETERS
