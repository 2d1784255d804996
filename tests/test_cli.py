import json

import pytest

from dsl_core.cli import main


@pytest.fixture
def run(capsys):
    def command(*arguments, code=0):
        assert main([str(each) for each in arguments]) == code
        output = capsys.readouterr()
        return output.err if code else json.loads(output.out) if "--json" in arguments else output.out

    return command


@pytest.fixture
def rat(run, tmp_path):
    file = tmp_path / "rat.csv"
    truth = run("simulate", "--sessions", 8, "--mixed-until", 3, "--paths", 150, "-o", file, "--json")
    return file, truth["subjects"][0]


def test_describe_gives_the_designed_json(run, rat):
    (subject,) = run("describe", rat[0], "--json")["subjects"]
    assert (subject["subject"], subject["sessions"]) == ("simulated-1", list(range(1, 9)))
    assert subject["success_rate"][0] == sum(",good," in line for line in rat[0].read_text().splitlines()[1:151]) / 150
    assert list(subject["early_errors"]) == ["v", "inverse", "loop", "inverted_loop"]
    assert "Errors in the first 400 paths" in run("describe", rat[0])


def test_fit_gives_the_designed_json_and_its_estimates_reproduce_it(run, rat, tmp_path):
    (subject,) = run("fit", rat[0], "--json")["subjects"]
    best = subject["fits"][subject["best"]]
    assert (best["timeline"], subject["switch_supported"], best["parameters"]["coaca-origin"]) == (
        rat[1]["true_timeline"],
        True,
        None,
    )
    (tmp_path / "p.json").write_text(json.dumps(best["estimates"]))
    options = ("--parameters", tmp_path / "p.json", "--carry-over", subject["best"], "--timeline-only")
    (again,) = run("fit", rat[0], "--json", *options)["subjects"]
    assert again["fits"][subject["best"]]["log_likelihood"] == pytest.approx(best["log_likelihood"], abs=0.01)
    assert "switch_supported" not in again
    assert "A switch is supported" in run("fit", rat[0])


def test_recover_runs_as_a_job_from_parameters_or_from_a_fit(run, rat, tmp_path):
    common = ("--animals", 1, "--data-dir", tmp_path / "data", "--workers", 1)
    assert "drl-origin alone" in run("recover", "--structures", "drl-origin", "--sessions", 4, *common)
    study = run("recover", "--like", rat[0], "--json", *common)
    assert [trial["true_timeline"] for trial in study["trials"]] == [rat[1]["true_timeline"], ["drl-origin"] * 8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "not JSON"),
        ('{"crp": null}', "must give numbers"),
        ("{}", "coaca-place needs a value for alpha"),
        ('{"coaca-place": {"alpha": 7, "gamma": 0.1}}', "must be from 1e-06 to 1"),
    ],
)
def test_bad_parameters_exit_2_with_the_cause(run, rat, tmp_path, content, message):
    (tmp_path / "p.json").write_text(content)
    assert message in run("fit", rat[0], "--parameters", tmp_path / "p.json", code=2)


def test_bad_input_exits_2_and_names_file_row_and_cause(run, tmp_path):
    (tmp_path / "bad.csv").write_text("session,start,path,reward\n1,XF,good,1\n")
    error = run("fit", tmp_path / "bad.csv", tmp_path / "absent.csv", code=2)
    assert "bad.csv, row 2, column 'start': 'XF' is not known" in error
    assert "absent.csv cannot be opened" in error
    assert "Did you mean 'drl-origin'" in run("simulate", "--structures", "drl-orign", code=2)
