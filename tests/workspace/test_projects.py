import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.workspace import projects
from dsl_core.workspace.library import empty_bin, entries, set_deleted
from dsl_core.workspace.projects import export_project, import_project
from dsl_core.workspace.workers import carry_out
from dsl_core.workspace.workspace import Workspace

STUDY = api.Study(scenarios=(api.Scenario(session_lengths=(20,) * 5),), animals=2, settings=api.Settings(seed=7))


def worked(workspace, job_id):
    while claim := workspace.queue.claim():
        carry_out(workspace, claim)
    return job_id


def fitted(folder):
    workspace = Workspace(folder)
    workspace.datasets.add("data", "two rats", STUDY.records(), ["a.csv"] * 2)
    return workspace, worked(workspace, workspace.start_fit("data", STUDY.settings))


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    workspace, job_id = fitted(tmp_path_factory.mktemp("source"))
    workspace.labels.change("result", job_id, name="Pilot", notes="Lights off")
    workspace.labels.share(job_id)
    return workspace, job_id, export_project(workspace, job_id)


def rewritten(content, changes):
    changed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name, member in ({name: old.read(name) for name in old.namelist()} | changes).items():
            new.writestr(name, member)
    return changed.getvalue()


def test_a_project_imports_elsewhere_and_a_rerun_gives_the_same_numbers(source, tmp_path):
    (home, job_id, content), away = source, Workspace(tmp_path)
    imported = import_project(away, "p.dslproject", content)
    again = worked(away, away.rerun(imported))
    assert [away.result(each, 1) for each in (imported, again)] == [home.result(job_id, 1)] * 2
    assert dict(away.labels.get("result", imported)) == {
        "name": "Pilot",
        "notes": "Lights off",
        "deleted": False,
        "link": "",
    }


def test_studies_and_mice_travel_too(tmp_path):
    home, away = Workspace(tmp_path / "home"), Workspace(tmp_path / "away")
    study, mice = (
        home.start_recovery("study", STUDY),
        worked(home, home.start_mice("mice", api.Design(mice=1, sessions=1, steps=200))),
    )
    assert away.recovery(import_project(away, "p", export_project(home, study))) == home.recovery(study)
    again = worked(away, away.rerun(import_project(away, "p", export_project(home, mice))))
    assert away.request(again).result(away, again, 1) == home.request(mice).result(home, mice, 1)


def test_names_in_a_project_never_reach_the_disk(source, tmp_path):
    request = json.loads(zipfile.ZipFile(io.BytesIO(source[2])).read("result/request.json"))
    request["content"]["dataset"] = "../../outside"
    changes = {"../outside": b"x", "result/../../outside.json": b"x", "result/request.json": json.dumps(request)}
    away = Workspace(tmp_path / "deep" / "data")
    assert away.result(import_project(away, "p", rewritten(source[2], changes)), 0)
    assert not list(tmp_path.rglob("outside*"))


@pytest.mark.parametrize(("column", "value"), [("path", 99), ("start", -3), ("seconds", np.nan), ("reward", object)])
def test_rows_that_leave_the_maze_or_hold_a_pickle_are_refused(source, tmp_path, column, value):
    arrays, packed = dict(np.load(source[0].folder / "datasets/data/paths.npz")), io.BytesIO()
    arrays[column] = np.full(arrays[column].shape, value)
    np.savez(packed, **arrays)
    away = Workspace(tmp_path)
    with pytest.raises(api.InputError, match="damaged"):
        import_project(away, "p", rewritten(source[2], {"dataset/paths.npz": packed.getvalue()}))
    assert entries(away) == []


def test_a_project_past_the_limit_or_from_a_later_version_is_refused(source, tmp_path, monkeypatch):
    with pytest.raises(api.InputError, match="newer version"):
        import_project(Workspace(tmp_path), "p", rewritten(source[2], {"project.json": '{"format": 99}'}))
    monkeypatch.setattr(projects, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(api.InputError, match="larger than the limit"):
        import_project(Workspace(tmp_path), "p", source[2])


@given(st.floats(0, 1), st.integers(1, 255))
def test_a_damaged_project_is_refused_or_whole(source, tmp_path, where, flip):
    content, away = bytearray(source[2]), Workspace(tmp_path)
    content[int(where * (len(content) - 1))] ^= flip
    try:
        imported = import_project(away, "p.dslproject", bytes(content))
    except api.InputError as error:
        assert str(error).startswith("p.dslproject")
    else:
        assert away.result(imported, 1) == source[0].result(source[1], 1)


def test_the_bin_keeps_a_dataset_until_no_result_needs_it(tmp_path):
    workspace, job_id = fitted(tmp_path)
    assert [each.item for each in entries(workspace, "SIMULATED-2 rats")] == ["result", "dataset"]
    set_deleted(workspace, "dataset", "data", True)
    empty_bin(workspace)
    assert workspace.record(job_id, 0).subject == "simulated-1"
    set_deleted(workspace, "result", job_id, True)
    empty_bin(workspace)
    assert entries(workspace) == list((tmp_path / "datasets").iterdir()) == list((tmp_path / "results").iterdir()) == []
