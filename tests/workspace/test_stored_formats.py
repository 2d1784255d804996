"""Simulated data, as each format version stored it. These folders are never rewritten, and must keep opening."""

import shutil
from pathlib import Path

import pytest

from dsl_core.web.report import report_of
from dsl_core.workspace.library import entries
from dsl_core.workspace.projects import import_project
from dsl_core.workspace.workers import carry_out
from dsl_core.workspace.workspace import Workspace

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def first(tmp_path):
    return Workspace(shutil.copytree(STORED / "format-1", tmp_path / "data"))


def test_format_1_opens_whole(first):
    assert sorted((each.item, each.id) for each in entries(first)) == [
        ("dataset", "mice"),
        ("dataset", "rats"),
        ("result", "mice"),
        ("result", "rats"),
        ("result", "study"),
    ]
    record, result = first.record("rats", 0), first.result("rats", 0)
    assert (record.bounds.tolist(), record.maze.title) == ([0, 60, 120, 180, 240], "T-maze with return arms")
    assert result.lead.timeline == ["drl-place"] * 2 + ["drl-origin"] * 2
    assert all((result.switch, result.intervals, result.prediction, result.replicas, result.episodes))
    assert first.request("mice").result(first, "mice", 0).timeline
    assert len(first.recovery("study").trials) == 1
    assert "My track" in first.mazes.titles().values()
    assert [each.root for each in first.sheets.latest().values()] == [{"simulated-1": {"group": "a"}}]
    assert all("Simulated data" in report_of(first, each) for each in ("rats", "mice", "study"))
    assert first.labels.get("result", "rats").notes == "Simulated."


def test_format_1_can_be_fitted_again(first):
    again = first.rerun("rats")
    while claim := first.queue.claim():
        carry_out(first, claim)
    assert first.result(again, 0).lead.log_likelihood == pytest.approx(
        first.result("rats", 0).lead.log_likelihood, abs=0.1
    )


def test_a_format_1_project_imports(first):
    imported = import_project(first, "rats", (STORED / "format-1.dslproject").read_bytes())
    assert first.result(imported, 0) == first.result("rats", 0)
