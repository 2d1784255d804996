import numpy as np
import pytest

from dsl_core import api
from dsl_core.analysis.fitting import Fitter
from dsl_core.analysis.published import PARAMETERS
from dsl_core.inference import optimise

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def fitted(rats):
    return {name: api.fit(record) for name, record in rats.items()}


def sessions_of(explanation, structure):
    return [at for at, name in enumerate(explanation.timeline, start=1) if name == structure]


@pytest.mark.parametrize(("rat", "counts", "p"), [("rat1", [2, 1, 43, 1], 7.1e-24), ("rat5", [6, 2, 17, 4], 3.3e-4)])
def test_early_errors_are_the_papers(rats, rat, counts, p):
    behaviour = api.describe(rats[rat])
    assert behaviour.early_errors == dict(zip(["v", "inverse", "loop", "inverted_loop"], counts, strict=True))
    assert behaviour.early_errors_p == pytest.approx(p, rel=0.02, abs=0)


@pytest.mark.parametrize("rat", ["rat1", "rat5"])
@pytest.mark.parametrize("seed", range(5))
def test_posteriors_at_the_published_parameters(rats, expected, rat, seed):
    result = api.fit(rats[rat], api.Settings(parameters=PARAMETERS[rat], timeline_only=True, seed=seed))
    for name, entry, likelihood in (("shared", 1e-4, 1e-4), ("separate", 0.03, 0.1)):
        reference = expected("tmaze-at-published-parameters")[rat][name]
        assert result.fits[name].log_likelihood == pytest.approx(reference["log_likelihood"], abs=likelihood)
        np.testing.assert_allclose(result.fits[name].posterior, reference["posterior"], atol=entry, rtol=0)


def assert_best_known(rats, seed):
    rat1, rat5 = (api.fit(rats[rat], api.Settings(seed=seed, timeline_only=True)) for rat in ("rat1", "rat5"))
    (runner_up,) = rat1.fits["separate"].rivals
    found = [rat1.fits["shared"], rat1.fits["separate"], runner_up, *rat5.fits.values()]
    assert [each.log_likelihood for each in found] == pytest.approx(
        [-1468.09, -1486.30, -1486.93, -1056.06, -1056.06], abs=0.06
    )
    assert [sessions_of(each, "coaca-place") for each in found] == [[1, 6, 7, 8], [], [1, 12], [], []]
    assert all(fit.converged for result in (rat1, rat5) for fit in result.fits.values())


@pytest.mark.parametrize("seed", range(20))
def test_every_seed_reaches_every_best_known_fit(rats, seed):
    assert_best_known(rats, seed)


def test_scipy_reaches_them_where_pygmo_is_missing(rats, monkeypatch):
    monkeypatch.setattr(optimise, "HAS_PYGMO", False)
    assert_best_known(rats, 0)


def test_rat5_used_one_structure(fitted):
    result = fitted["rat5"]
    assert (result.best, result.switch_supported, set(result.lead.timeline)) == ("shared", False, {"drl-origin"})
    assert result.lead.parameters == {
        "drl-origin": {"alpha": pytest.approx(0.054, abs=0.0005), "lambda": pytest.approx(0.52, abs=0.005)},
        **dict.fromkeys(["coaca-place", "coaca-origin", "drl-place", "crp"]),
    }


def test_rat1s_switch_does_not_survive_path_preferences(fitted):
    result = fitted["rat1"]
    assert (result.switch_supported, result.disagreements, result.lead.lasting_switch.session) == (
        False,
        [1, 6, 7, 8],
        9,
    )
    found = (result.switch.single_log_likelihood, result.switch.gain, result.switch.penalty)
    assert found == pytest.approx((-1344.5, 8.2, 12.8), abs=0.1)
    assert any(sentence.startswith("A switch is not supported") for sentence in api.summary(result))


def test_plain_python_confirms_the_separate_likelihood(rats, fitted, yardstick, shared):
    rival = fitted["rat1"].fits["separate"].rivals[0]
    fitter, sessions = Fitter(rats["rat1"], api.Settings(), ""), yardstick.read_sessions(shared / "data/tmaze/rat1.csv")
    timelines = [
        [fitter.names[each] for each in line] for line in fitter.resume("separate", rival).belief.timelines[:40]
    ]
    joints = [
        sum(yardstick.session_log_likelihoods(sessions, rival.estimates, line))
        + yardstick.log_prior(line, rival.estimates["crp"]["alpha"])
        for line in timelines
    ]
    assert np.logaddexp.reduce(joints) == pytest.approx(rival.log_likelihood, abs=0.02)


def test_the_papers_plain_algorithm_is_a_setting(rats):
    plain = api.Settings(carry_over="separate", timeline_only=True, search=api.Search(starts=1, extra_moves=0))
    fit = api.fit(rats["rat5"], plain).lead
    assert fit.log_likelihood == pytest.approx(-1056.06, abs=0.06)
    assert not fit.converged
