import json
import math
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.analysis.curiosity.fitting import map_rewards
from dsl_core.analysis.curiosity.motives import fit_motives
from dsl_core.analysis.curiosity.rivals import CURIOUS, HABIT, try_rivals
from dsl_core.analysis.curiosity.simulation import GENERATING
from dsl_core.cli import main
from dsl_core.records.node_log import write_node_log
from dsl_core.wording.curiosity import mean_of, mouse_verdicts
from tests.support import record_of, seeds

TALK = api.CuriositySettings(models_only=True)


def neighbours(node):
    return [(node - 1) // 2 if node else 127, *([2 * node + 1, 2 * node + 2] if node < 63 else [])]


def walker(steps, seed, weights=lambda node, step: None):
    rng, node, bout, lines = np.random.default_rng(seed), 0, 0, ["session,bout,node,reward"]
    for step in range(steps):
        lines.append(f"1,{bout},{node},0")
        node, bout = (
            (0, bout + 1)
            if node == 127
            else (rng.choice(neighbours(node), p=weights(node, step) if node < 63 else None), bout)
        )
    return record_of("\n".join(lines))


def plain_loss(text, w, by_last_paid):
    """The spec's definition, straight from a log with several ports."""
    rows = [line.split(",") for line in text.splitlines()[1:]]
    live, frozen, arrivals, passages, trial, last_paid, scores = (
        defaultdict(float),
        {},
        Counter(),
        Counter(),
        0,
        None,
        [],
    )

    def kl(count):
        return math.log((127 + count) / (128 + count)) + (count + 2) / (128 + count) * math.log(
            (count + 2) / (count + 1)
        )

    for row, following in pairwise(rows):
        if row[3] != following[3]:
            continue
        here, there, paid, layer = (
            int(row[4]),
            int(following[4]),
            int(following[5]),
            last_paid if by_last_paid else row[6],
        )
        if here < 63:
            odds = {each: math.exp(frozen.get((layer, here, each), 0)) for each in neighbours(here)}
            lapse = w.epsilon * w.decay**trial
            scores.append(math.log((1 - lapse) * odds[there] / sum(odds.values()) + lapse / 3))
        arrivals[there] += 1
        reward = (
            paid + w.eta_novelty / math.sqrt(arrivals[there]) + w.eta_uncertainty * kl(passages[here, there]) / kl(0)
        )
        passages[here, there] += 1
        ahead = 0 if there == 127 else max(live[layer, there, each] for each in neighbours(there))
        live[layer, here, there] += w.alpha * (reward + w.gamma * ahead - live[layer, here, there])
        if paid:
            frozen, trial, last_paid = dict(live), trial + 1, there
    return -np.mean(scores)


@settings(max_examples=8)
@given(seeds, st.booleans())
def test_layers_trials_and_lapses_score_as_in_plain_python(seed, by_last_paid):
    weights = api.Weights(alpha=0.3, gamma=0.9, eta_novelty=1, eta_uncertainty=2, epsilon=0.4, decay=0.9)
    text = write_node_log(api.Design(cohorts={"a": weights}, mice=1, sessions=1, steps=6000, seed=seed).records())
    fixed = api.CuriositySettings(parameters=weights, layer="last-paid" if by_last_paid else "active", trial="reward")
    assert api.fit_curiosity(record_of(text), fixed).loss["combined"] == pytest.approx(
        plain_loss(text, weights, by_last_paid), abs=1e-9
    )


@pytest.mark.parametrize("model", GENERATING)
def test_the_generating_model_and_its_weights_are_recovered(model):
    true = GENERATING[model]
    (mouse,) = api.fit_all_curiosity(api.Design(cohorts={model: true}, mice=1).records(), TALK)
    fitted = mouse.models[model].parameters
    assert mouse.best == model
    assert fitted.alpha * fitted.eta_novelty == pytest.approx(true.alpha * true.eta_novelty, rel=0.3)
    assert fitted.alpha * fitted.eta_uncertainty == pytest.approx(true.alpha * true.eta_uncertainty, rel=0.3)


@pytest.mark.parametrize("model", ["novelty", "combined"])
def test_a_fit_with_lapses_is_at_least_as_likely_as_the_truth(model):
    true = GENERATING[model].model_copy(update={"epsilon": 0.4, "decay": 0.99})
    (record,) = api.Design(cohorts={"a": true}, mice=1, ports=(116,), sessions=6).records()
    with_lapses, without = (
        api.fit_curiosity(record, TALK.model_copy(update={"lapse": each})) for each in (True, False)
    )
    at_truth = api.fit_curiosity(record, api.CuriositySettings(parameters=true))
    assert with_lapses.loss[model] < min(at_truth.loss[model], without.loss[model])


def test_a_greedy_mouse_without_lapses_repeats_its_best_action():
    greedy = api.Design(cohorts={"a": GENERATING["novelty"]}, mice=1, greedy=True, sessions=3, steps=500, ports=(116,))
    soft = greedy.model_copy(update={"greedy": False})
    assert len(set(greedy.records()[0].path[-500:].tolist())) < len(set(soft.records()[0].path[-500:].tolist()))


@pytest.mark.parametrize("seed", range(3))
def test_no_model_beats_chance_on_a_random_walk(seed):
    record = walker(12_000, seed)
    held_out = try_rivals(record, TALK).held_out
    assert min(held_out.values()) > math.log(3) - 0.001


def test_a_planted_reward_is_recovered_where_and_when_it_was():
    def policy(goal):
        reward, worth = 2.5 * (np.arange(128) == goal) + 3.0 * (np.arange(128) == 127), np.zeros(128)
        for _ in range(150):
            worth[:127] = [np.logaddexp.reduce((reward + 0.9 * worth)[neighbours(node)]) for node in range(127)]
        odds = [np.exp((reward + 0.9 * worth)[neighbours(node)]) for node in range(63)]
        return [each / each.sum() for each in odds]

    early, late = policy(70), policy(116)
    maps = map_rewards(walker(20_000, 0, lambda node, step: (early if step < 10_000 else late)[node]), TALK)
    assert (maps.early.peak, maps.late.peak) == (70, 116)
    assert maps.late.held_out_loss < math.log(3) - 0.05


def test_the_timeline_finds_no_switch_of_motive_in_a_random_walk():
    assert fit_motives(walker(6000, 0), TALK).switch_supported is False


def test_the_timeline_finds_a_planted_change_of_motive():
    seeking = {"alpha": 0.3, "gamma": 0.9, "weight": 0.3}
    scenario = api.Scenario(
        maze=api.load_maze("labyrinth"),
        structures=("novelty-place", "habit-place"),
        parameters={"novelty-place": seeking, "habit-place": {"alpha": 0.5, "strength": 2.0}},
        session_lengths=(400,) * 12,
        timeline=("novelty-place",) * 6 + ("habit-place",) * 6,
        carry_over="shared",
    )
    timeline = fit_motives(api.simulate(scenario), TALK)
    rules = timeline.lead.rule_posterior
    assert timeline.switch_supported
    assert np.mean(np.add(rules["novelty"], rules["uncertainty"])[:6]) > 0.8
    assert np.mean(rules["habit"][6:]) > 0.8


def test_a_jump_in_the_log_is_named_with_its_row():
    with pytest.raises(api.InputError, match="row 4, column 'node': the animal cannot get from 1 straight to 5"):
        record_of("session,bout,node,reward\n1,0,0,0\n1,0,1,0\n1,0,5,0\n")


@pytest.mark.real_data
def test_four_mice_match_the_expected_values_on_the_command_line(shared, expected, capsys, tmp_path):
    reference = expected("labyrinth")
    files = [str(shared / f"data/labyrinth/{name}.csv") for name in reference["mice"]]
    (tmp_path / "fixed.json").write_text(json.dumps(reference["fixed_parameters"]))
    runs = []
    for options in (["--parameters", str(tmp_path / "fixed.json")], ["--models-only"]):
        assert main(["curiosity", *files, "--json", *options]) == 0
        runs.append(json.loads(capsys.readouterr().out)["subjects"])
    for fixed, fitted, known in zip(*runs, reference["mice"].values(), strict=True):
        assert (fixed["choices"], fixed["loss"]["combined"]) == (
            known["choices"],
            pytest.approx(known["loss_at_fixed_parameters"], abs=1e-8),
        )
        assert fitted["loss"]["markov3"] == pytest.approx(known["markov3_loss"], abs=1e-5)
        assert {name: fitted["loss"][name] for name in known["best_known_loss"]} == pytest.approx(
            known["best_known_loss"], abs=5e-4
        )
        efficiency, *biases = known["published"].values()
        assert list(fitted["exploration"].values()) == [
            pytest.approx(efficiency, abs=0.005),
            *(pytest.approx(each, abs=0.025) for each in biases),
        ]


@pytest.mark.real_data
def test_the_nineteen_mice_give_the_table_of_means(shared):
    records = api.read(
        *(each for each in sorted((shared / "data/labyrinth").iterdir()) if each.stem not in ("D6", "D9a"))
    )
    mice = [api.fit_curiosity(each, TALK).model_copy(update={"rivals": try_rivals(each, TALK)}) for each in records]

    def row(losses):
        return [mean_of(losses)[name] for name in GENERATING]

    assert row([each.loss for each in mice]) == pytest.approx([1.088, 1.076, 1.063, 1.062], abs=6e-4)
    assert row([each.rivals.at_other_prior for each in mice]) == pytest.approx([1.088, 1.076, 1.088, 1.076], abs=6e-4)
    # The second half hangs on parameters that the first half leaves loose, so it is less exact.
    assert row([each.rivals.held_out for each in mice]) == pytest.approx([1.093, 1.135, 1.066, 1.065], abs=0.004)
    held_out = mean_of([each.rivals.held_out for each in mice])
    assert max(held_out[HABIT], held_out[CURIOUS]) < held_out["markov3"] == pytest.approx(0.8265, abs=5e-5)
    assert "19 of 19 mice" in mouse_verdicts(mice)[1].detail
    assert "hangs on the prior count" in mouse_verdicts(mice)[1].headline
