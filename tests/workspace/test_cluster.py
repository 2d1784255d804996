import time

import psutil
import pytest
from distributed import LocalCluster

from dsl_core import api
from dsl_core.workspace.jobs import DONE
from dsl_core.workspace.workers import workers_for
from dsl_core.workspace.workspace import Workspace

STUDY = api.Study(scenarios=(api.Scenario(session_lengths=(40,) * 8),), animals=3)


def test_a_dask_cluster_gives_the_same_results_even_when_a_worker_is_killed(tmp_path):
    workspace, killed = Workspace(tmp_path), None
    job_id = workspace.start_simulation("three", STUDY)
    local = LocalCluster(host="127.0.0.1", n_workers=2, threads_per_worker=1, dashboard_address="127.0.0.1:0")
    with local as cluster, workers_for(workspace, scheduler=cluster.scheduler_address):
        deadline = time.monotonic() + 150
        while (job := workspace.queue.get(job_id)).is_active and time.monotonic() < deadline:
            if killed is None and job.states.count(DONE) > 2 and len(job.running) > 1:
                killed = psutil.Process(cluster.workers[0].pid)
                killed.kill()
            time.sleep(0.02)
    assert (job.status, killed.is_running()) == ("done", False)
    assert [workspace.result(job_id, animal) for animal in range(3)] == api.fit_all(STUDY.records(), workers=1)


def test_a_scheduler_address_that_makes_no_sense_is_explained(tmp_path):
    with (
        pytest.raises(api.InputError, match="cannot be reached"),
        workers_for(Workspace(tmp_path), scheduler="nonsense://127.0.0.1"),
    ):
        pass
