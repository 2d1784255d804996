from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from dsl_core import api
from dsl_core.analysis.fitting import Fitter
from dsl_core.analysis.simulation import has_learned
from dsl_core.learning.carry_over import RunawayError
from dsl_core.records.path_table import write_path_table
from tests.support import record_of, separate_scorer

LIVELY = {
    "coaca-place": {"alpha": 0.5, "gamma": 0.3},
    "coaca-origin": {"alpha": 0.5, "gamma": 0.3},
    "drl-place": {"alpha": 0.5, "lambda": 0.8},
    "drl-origin": {"alpha": 0.5, "lambda": 0.8},
    "crp": {"alpha": 1},
}


@pytest.mark.parametrize("carry_over", ["shared", "separate"])
@pytest.mark.parametrize("structures", [("coaca-place", "drl-origin"), ("drl-place", "coaca-origin")])
def test_simulated_choices_have_the_probabilities_that_scoring_gives_them(carry_over, structures):
    """If they do, a session's chance under a uniform rival, over its chance under the model, averages 1."""
    gentle = {name: own | {"alpha": 0.06} for name, own in LIVELY.items()}
    scenario = api.Scenario(
        structures=structures, parameters=gentle, session_lengths=(30, 4), mixed_until=1, carry_over=carry_over
    )
    settings, ratios = api.Settings(parameters=gentle), []
    for animal in range(600):
        record = api.simulate(scenario, 1, animal)
        fitter = Fitter(record, settings, "")
        timeline, learners = [fitter.names.index(name) for name in record.true_timeline], fitter.model.learners
        row = settings.unpack(gentle, None).rules[timeline[1]]
        own = (
            learners.scores(timeline[1], row)[1]
            if carry_over == "shared"
            else separate_scorer(record, gentle)(timeline)[1]
        )
        ratios.append(np.exp(learners.scores(0, row * 0)[1] - own))
    assert np.mean(ratios) == pytest.approx(1, abs=min(4 * np.std(ratios) / len(ratios) ** 0.5, 0.2))


def test_an_animal_that_does_not_learn_picks_evenly_at_each_choice():
    idle = {"drl-origin": {"alpha": 1e-6, "lambda": 1e-6}}
    record = api.simulate(api.Scenario(structures=("drl-origin",), parameters=idle, session_lengths=(9000,)))
    counts = {name: sum(each) for name, each in api.describe(record).path_counts.items()}
    shares = {"shortcut": 1 / 3, "good": 1 / 9, "loop": 1 / 9, "v": 1 / 9, "inverse": 1 / 6, "inverted_loop": 1 / 6}
    assert chisquare([counts[name] for name in shares], [9000 * each for each in shares.values()]).pvalue > 0.01
    assert counts["good"] == record.reward.sum()


def test_under_shared_a_structure_takes_over_already_trained():
    def takeover(carry_over):
        scenario = api.Scenario(
            parameters=LIVELY | {"drl-origin": {"alpha": 0.3, "lambda": 0.3}},
            structures=("coaca-origin", "drl-origin"),
            session_lengths=(400, 2),
            mixed_until=1,
            carry_over=carry_over,
        )
        return np.mean([api.simulate(scenario, 0, animal).reward[-2:].mean() for animal in range(60)])

    assert takeover("shared") > 0.5
    assert takeover("separate") < 0.25


def test_the_switch_follows_the_papers_schedule():
    scenario = api.Scenario(session_lengths=(1,) * 9)
    firsts = Counter(
        at
        for animal in range(400)
        for at, name in enumerate(api.simulate(scenario, 0, animal).true_timeline)
        if name == "coaca-place"
    )
    assert [firsts[at] / 400 for at in range(9)] == pytest.approx([1, *[0.7] * 6, 0, 0], abs=0.08)


def test_a_seed_gives_one_animal_and_it_survives_the_csv():
    record = api.simulate(api.Scenario(), seed=5)
    text = write_path_table([record])
    assert (
        text
        == write_path_table([api.simulate(api.Scenario(), seed=5)])
        != write_path_table([api.simulate(api.Scenario(), seed=6)])
    )
    again = record_of(text)
    for column in ("bounds", "start", "path", "reward", "seconds"):
        np.testing.assert_array_equal(getattr(again, column), getattr(record, column))


def test_animals_that_must_learn_are_drawn_again():
    locks_in = api.Scenario(structures=("coaca-origin",))
    assert not all(has_learned(api.simulate(locks_in, 0, animal)) for animal in range(20))
    assert all(
        has_learned(api.simulate(locks_in.model_copy(update={"must_learn": True}), 0, animal)) for animal in range(20)
    )


def test_unstable_learning_is_reported():
    wild = {"drl-place": {"alpha": 1, "lambda": 1}}
    scenario = api.Scenario(structures=("drl-place",), parameters=wild, leg_seconds=0.1, reward_size=100)
    with pytest.raises(RunawayError, match="grow past 1,000"):
        for animal in range(10):
            api.simulate(scenario, 0, animal)
