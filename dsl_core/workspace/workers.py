"""Worker processes: started warm, replaced when they die, and gone when their parent is."""

import logging
import multiprocessing
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

from diskcache import Timeout
from joblib import cpu_count

from dsl_core.analysis.checks import fit
from dsl_core.analysis.simulation import Scenario, simulate
from dsl_core.errors import InputError
from dsl_core.progress import Progress
from dsl_core.workspace.cluster import Cluster
from dsl_core.workspace.jobs import DONE, FAILED, WAITING
from dsl_core.workspace.kinds.base import Task
from dsl_core.workspace.queue import Claim
from dsl_core.workspace.workspace import Workspace

IDLE_SECONDS = 0.04
REPORT_SECONDS = 0.2
WATCH_SECONDS = 0.5
MOST_DEFAULT_WORKERS = 8
Answer = TypeVar("Answer")
log = logging.getLogger(__name__)


class CancelledError(Exception):
    pass


@contextmanager
def workers_for(workspace: Workspace, count: int | None = None, scheduler: str | None = None) -> Iterator[None]:
    """Keep workers on the workspace's queue for as long as the block runs."""
    if scheduler:
        Cluster(scheduler).close()  # fail here, with a message, if it cannot be reached
    count = 1 if scheduler else count or min(cpu_count(), MOST_DEFAULT_WORKERS)
    workers = [_start(workspace.folder, scheduler) for _ in range(count)]
    stopping = threading.Event()

    def watch() -> None:
        while not stopping.wait(WATCH_SECONDS):
            dead = [worker for worker in workers if not worker.is_alive()]
            try:
                workspace.queue.rescue([worker.pid or 0 for worker in dead])
                for worker in dead:
                    workers[workers.index(worker)] = _start(workspace.folder, scheduler)
            except (OSError, sqlite3.Error, Timeout) as error:
                log.warning("The workers could not be checked; trying again: %s", error)

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        stopping.set()
        watcher.join()
        for worker in workers:
            worker.kill()
            worker.join()
        workspace.queue.rescue()


def _start(folder: Path, scheduler: str | None) -> BaseProcess:
    # Forking a process that has run numba or a web server's threads is not safe.
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=(folder, scheduler), daemon=True)
    worker.start()
    return worker


def _work(folder: Path, scheduler: str | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the parent ends its workers
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # pages come first
    workspace, is_warm = Workspace(folder), False
    if scheduler:
        return _dispatch(workspace, Cluster(scheduler))
    while True:
        if claim := _patiently(workspace.queue.claim):
            carry_out(workspace, claim)
        elif is_warm:
            time.sleep(IDLE_SECONDS)
        else:
            fit(simulate(Scenario(session_lengths=(5, 5))))
            is_warm = True


def _dispatch(workspace: Workspace, cluster: Cluster) -> None:
    """Keep a task out for each of the cluster's threads, and one more, so that a cluster can grow on demand."""
    busy: list[threading.Thread] = []
    while cluster.is_connected():
        busy = [each for each in busy if each.is_alive()]
        if len(busy) <= cluster.threads() and (claim := _patiently(workspace.queue.claim)):
            busy.append(threading.Thread(target=carry_out, args=(workspace, claim, cluster.run), daemon=True))
            busy[-1].start()
        else:
            time.sleep(IDLE_SECONDS)


def _patiently(action: Callable[[], Answer]) -> Answer:
    """With a full disk the queue cannot be written. Wait for room, so that no task is lost or blamed."""
    while True:
        try:
            return action()
        except (OSError, sqlite3.Error, Timeout) as error:
            log.warning("Waiting to try again: %s", error)
            time.sleep(2)


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(0)


def carry_out(
    workspace: Workspace, claim: Claim, run: Callable[[Workspace, str, Task, Progress], None] = Workspace.run
) -> None:
    reported = time.monotonic()

    def progress(done: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            if not workspace.queue.report(claim, done):
                raise CancelledError

    state, problem = FAILED, None
    try:
        run(workspace, claim.job, workspace.request(claim.job).tasks()[claim.task], progress)
        state = DONE
    except CancelledError:
        state = WAITING
    except InputError as error:
        problem = str(error)
    except OSError as error:
        problem = f"The result could not be stored: {error.strerror or error}."
    except Exception as error:
        log.exception("A task of job %s failed.", claim.job)
        problem = f"An unexpected error stopped it ({error!r}). The server's log has details."
    _patiently(lambda: workspace.queue.release(claim, state, problem))
