import io
import multiprocessing
import os
import pickle
import sqlite3

import psutil
import pytest

from dsl_core import api
from dsl_core.workspace import queue as queue_module
from dsl_core.workspace.jobs import DONE, FAILED, NOTHING, WAITING
from dsl_core.workspace.queue import Claim, Queue
from dsl_core.workspace.reading import read_upload
from dsl_core.workspace.workers import carry_out, workers_for
from dsl_core.workspace.workspace import Workspace
from tests.server import wait_for
from tests.support import HEADER

SPAWN = multiprocessing.get_context("spawn")
SMALL = api.Study(scenarios=(api.Scenario(session_lengths=(40,) * 8),), animals=6)


def in_another_process(code, folder):
    process = SPAWN.Process(
        target=exec, args=(f"from dsl_core.workspace.queue import *\nqueue = Queue(Path({str(folder)!r}))\n{code}", {})
    )
    process.start()
    return process


def test_tasks_wait_for_what_they_need_and_jobs_take_turns(tmp_path):
    queue = Queue(tmp_path)
    queue.submit("study", [NOTHING] * 3)
    queue.submit("fit", [NOTHING, 0])
    assert [queue.claim() for _ in range(3)] == [("fit", 0), ("study", 0), ("study", 1)]
    queue.release(Claim("fit", 0), DONE)
    assert [queue.claim() for _ in range(3)] == [("fit", 1), ("study", 2), None]


def test_no_task_is_claimed_twice(tmp_path):
    Queue(tmp_path).submit("job", [NOTHING] * 300)
    code = f"while claim := queue.claim():\n open({str(tmp_path)!r} + f'/{{claim.task}}.x', 'x')"
    code += "\n queue.release(claim, DONE)"
    processes = [in_another_process(code, tmp_path) for _ in range(3)]
    for process in processes:
        process.join()
    assert [process.exitcode for process in processes] == [0, 0, 0]
    assert len(list(tmp_path.glob("*.x"))) == 300


def test_cancel_stops_a_task_and_retry_keeps_finished_ones(tmp_path):
    queue = Queue(tmp_path)
    queue.submit("job", [NOTHING] * 3)
    queue.release(queue.claim(), DONE)
    running = queue.claim()
    queue.cancel("job")
    assert (queue.report(running, 0.5), queue.claim()) == (False, None)
    queue.release(running, WAITING)
    assert queue.get("job").status == "cancelled"
    queue.retry("job")
    assert queue.claim() == ("job", 1)


def test_a_task_that_keeps_killing_its_worker_fails_with_a_reason(tmp_path):
    queue = Queue(tmp_path)
    queue.submit("job", [NOTHING])
    for status in (*["waiting"] * 4, "failed"):
        process = in_another_process("queue.claim()", tmp_path)
        process.join()
        queue.rescue([process.pid])
        assert queue.get("job").status == status
    assert "stopped its worker" in queue.get("job").errors[0]


def test_the_queue_has_a_bound(tmp_path, monkeypatch):
    monkeypatch.setattr(queue_module, "MAX_ACTIVE_JOBS", 1)
    queue = Queue(tmp_path)
    queue.submit("one", [NOTHING])
    with pytest.raises(api.InputError, match="waiting already"):
        queue.submit("two", [NOTHING])
    queue.release(queue.claim(), FAILED, "no")
    queue.submit("two", [NOTHING])


def test_a_pickle_in_the_queue_is_never_loaded(tmp_path):
    class Marker:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    queue = Queue(tmp_path)
    queue.submit("job", [NOTHING])
    with sqlite3.connect(tmp_path / "cache.db") as database:
        database.execute("UPDATE Cache SET mode = 4, value = ?", [pickle.dumps(Marker())])
    with pytest.raises(ValueError, match=r"decode|Expecting"):
        queue.get("job")
    assert not (tmp_path / "ran").exists()


def test_a_killed_worker_and_a_restart_change_no_result(tmp_path):
    workspace = Workspace(tmp_path)
    job_id = workspace.start_simulation("six", SMALL)

    def busy():
        job = workspace.queue.get(job_id)
        return job.states.count(DONE) > 1 and [each.worker[0] for each in job.running.values()]

    with workers_for(workspace, 2):
        psutil.Process(wait_for(busy, seconds=120)[0]).kill()
    reopened = Workspace(tmp_path)
    assert reopened.queue.get(job_id).is_active
    with workers_for(reopened, 2):
        wait_for(lambda: reopened.queue.get(job_id).status == "done", seconds=120)
    assert [reopened.result(job_id, animal) for animal in range(6)] == api.fit_all(SMALL.records(), workers=1)


def test_a_failing_task_says_why(tmp_path):
    workspace = Workspace(tmp_path)
    dataset = workspace.datasets.add("data", "one rat", SMALL.records()[:1], ["a.csv"])
    job_id = workspace.start_fit(dataset.id, api.Settings())
    (tmp_path / "datasets" / dataset.id / "paths.npz").write_bytes(b"PK broken")
    carry_out(workspace, workspace.queue.claim())
    assert workspace.queue.get(job_id).status == "failed"
    assert "damaged" in workspace.queue.get(job_id).errors[0]


def test_reading_an_upload_twice_makes_one_dataset(tmp_path):
    workspace = Workspace(tmp_path)
    upload = workspace.uploads.add([("a.csv", io.BytesIO(f"{HEADER}\nr,1,LF,good,1,2,,".encode()))], None, ())
    assert read_upload(workspace, upload.id) == read_upload(workspace, upload.id)
    assert len(workspace.datasets.latest(5)) == 1
