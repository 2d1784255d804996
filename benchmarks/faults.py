"""The fault run, on loopback: python -m benchmarks.faults [kills] [disk] [damage] [twins] [load]

It ends with an error if anything is lost. `disk` mounts a small file system, so it needs root on Linux.
"""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

import numpy as np
import psutil

from dsl_core import api
from dsl_core.workspace.workspace import Workspace
from tests.server import Server, wait_for, wait_for_jobs

JOBS, KILLS = 200, 50
PEOPLE, VIEWS = 20, 12
QUICK = api.Settings(timeline_only=True)


def page_of(server: Server, path: str) -> str:
    """What the server sends to draw a page."""
    location = {"pathname": path, "search": ""}
    body = {
        "output": ".._pages_content.children..._pages_store.data..",
        "outputs": [{"id": "_pages_content", "property": "children"}, {"id": "_pages_store", "property": "data"}],
        "inputs": [{"id": "_pages_location", "property": name, "value": value} for name, value in location.items()],
        "changedPropIds": ["_pages_location.pathname"],
    }
    headers = {"Content-Type": "application/json"}
    with urlopen(
        Request(f"{server.url}/_dash-update-component", json.dumps(body).encode(), headers), timeout=60
    ) as answer:
        return answer.read().decode()


def animal(number: int) -> api.Record:
    return api.simulate(api.Scenario(session_lengths=(50,) * 12), seed=9, animal=number)


def submit(workspace: Workspace, number: int) -> str:
    workspace.datasets.add(f"data-{number}", "simulated", [animal(number)], ["simulated"])
    return workspace.start_fit(f"data-{number}", QUICK)


def check(workspace: Workspace, jobs: list[str]) -> None:
    wait_for_jobs(workspace)
    for number, job in enumerate(jobs):
        assert workspace.result(job, 0) == api.fit(animal(number), QUICK), workspace.queue.get(job)
        assert workspace.queue.get(job).status == "done"
        assert len(list(workspace.file(job, "request").parent.glob("[!.]*"))) == 2


def kills(folder: Path) -> str:
    workspace, rng, server = Workspace(folder), random.Random(0), Server(folder)
    jobs: list[str] = []
    seen: set[psutil.Process] = set()
    servers = interrupted = 0
    try:
        for _ in range(KILLS):
            wait_for(lambda: len(workspace.queue.latest(0)) <= 2)
            jobs += [submit(workspace, len(jobs) + each) for each in range(JOBS // KILLS)]
            wait_for(lambda: any(job.running for job in workspace.queue.latest(0)) or not workspace.queue.latest(0))
            time.sleep(rng.uniform(0, 0.25))
            children = psutil.Process(server.process.pid).children()
            seen.update(children)
            busy = {each.worker[0] for job in workspace.queue.latest(0) for each in job.running.values()}
            workers = [each for each in children if each.pid in busy]
            interrupted += bool(workers)
            if rng.random() < 0.3 or not workers:
                server.process.kill()
                server.process.wait()
                server, servers = Server(folder), servers + 1
            else:
                with suppress(psutil.NoSuchProcess):
                    rng.choice(workers).kill()
        check(workspace, jobs)
        with_example = JOBS + 1
        assert len(workspace.queue.latest(10 * JOBS)) == len(workspace.datasets.latest(10 * JOBS)) == with_example
        seen.update(psutil.Process(server.process.pid).children())
    finally:
        server.process.kill()
    _, alive = psutil.wait_procs(list(seen), timeout=5)
    assert all(each.status() == psutil.STATUS_ZOMBIE for each in alive)
    killed = f"{KILLS} kills ({servers} of the server, {interrupted} during a task)"
    return f"{JOBS} jobs, {killed}: all results equal, no orphan"


def disk(folder: Path) -> str:
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=24m", "tmpfs", folder], check=True)
    try:
        with Server(folder / "data") as server:
            workspace = Workspace(folder / "data")
            wait_for_jobs(workspace)
            jobs = [submit(workspace, number) for number in range(20)]
            with suppress(OSError), open(folder / "filler", "wb", buffering=0) as filler:
                while True:
                    filler.write(bytes(4096))
            time.sleep(4)
            assert "simulated-1" in page_of(server, "/result/example")
            try:
                submit(workspace, 20)
            except OSError as error:
                refusal = error.strerror
            (folder / "filler").unlink()
            wait_for_jobs(workspace)
            failed = [job for job in map(workspace.queue.get, jobs) if job.status == "failed"]
            for job in failed:
                workspace.queue.retry(job.id)
            check(workspace, jobs)
        return (
            f"full disk: pages still open, new data refused ({refusal}), {len(failed)} jobs retried, all results equal"
        )
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def damage(folder: Path) -> str:
    workspace = Workspace(folder)
    with Server(folder) as server:
        jobs = [submit(workspace, number) for number in range(2)]
        wait_for_jobs(workspace)
        file = workspace.file(jobs[1], "timeline-0")
        file.write_bytes(file.read_bytes()[:500])
        assert "is damaged" in page_of(server, f"/result/{jobs[1]}")
        assert all("is damaged" not in page_of(server, path) for path in ("/", "/jobs", f"/result/{jobs[0]}"))
        check(workspace, [jobs[0], workspace.rerun(jobs[1])])
    return "damaged result: its page says so, others are untouched, and running it again restores it"


def twins(folder: Path) -> str:
    workspace = Workspace(folder)
    with Server(folder) as one, Server(folder) as other:
        jobs = [submit(workspace, number) for number in range(30)]
        check(workspace, jobs)
        assert all("simulated-30" in page_of(each, f"/result/{jobs[-1]}") for each in (one, other))
    return "two servers on one folder: both work, and all results are equal"


def load(folder: Path) -> str:
    workspace = Workspace(folder)
    paths = ["/", "/jobs", "/result/example", "/dataset/example", "/groups/example", "/simulate"]

    def browse(person: int) -> list[float]:
        rng, waits = random.Random(person), []
        for _ in range(VIEWS):
            time.sleep(rng.uniform(0.5, 2.5))
            began = time.perf_counter()
            assert "cannot be shown" not in page_of(server, rng.choice(paths))
            waits.append(time.perf_counter() - began)
        return waits

    def slowest() -> float:
        with ThreadPoolExecutor(PEOPLE) as pool:
            return float(np.percentile(list(pool.map(browse, range(PEOPLE))), 95))

    with Server(folder) as server:
        wait_for_jobs(workspace)
        for path in paths:
            page_of(server, path)
        idle = slowest()
        study = workspace.start_recovery("load", api.Study(scenarios=api.paper_scenarios()))
        busy = slowest()
        assert workspace.queue.get(study).running
        began, job = time.perf_counter(), submit(workspace, 0)
        wait_for(lambda: workspace.queue.get(job).status == "done")
        waited = time.perf_counter() - began
    return (
        f"{PEOPLE} people: 95% of pages within {idle:.3f} s idle and {busy:.3f} s under fits "
        f"({busy / idle:.1f} times), no errors; a single fit beside a study of 300 took {waited:.1f} s"
    )


if __name__ == "__main__":
    runs = {each.__name__: each for each in (kills, disk, damage, twins, load)}
    for name in sys.argv[1:] or runs:
        with TemporaryDirectory() as scratch:
            print(runs[name](Path(scratch)), flush=True)
