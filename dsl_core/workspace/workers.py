"""Worker processes: started warm, replaced when they die, and gone when their parent is."""

import logging
import multiprocessing
import os
import signal
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

from diskcache import Timeout
from joblib import cpu_count

from dsl_core.analysis.checks import fit
from dsl_core.analysis.simulation import Scenario, simulate
from dsl_core.errors import InputError
from dsl_core.workspace.queue import DONE, FAILED, WAITING, Claim
from dsl_core.workspace.workspace import Workspace

IDLE_SECONDS = 0.04
REPORT_SECONDS = 0.2
WATCH_SECONDS = 0.5
MOST_DEFAULT_WORKERS = 8
log = logging.getLogger(__name__)


class CancelledError(Exception):
    pass


@contextmanager
def workers_for(workspace: Workspace, count: int | None = None) -> Iterator[None]:
    """Keep workers on the workspace's queue for as long as the block runs."""
    workers = [_start(workspace.folder) for _ in range(count or min(cpu_count(), MOST_DEFAULT_WORKERS))]
    stopping = threading.Event()

    def watch() -> None:
        while not stopping.wait(WATCH_SECONDS):
            dead = [worker for worker in workers if not worker.is_alive()]
            try:
                workspace.queue.rescue([worker.pid or 0 for worker in dead])
                for worker in dead:
                    workers[workers.index(worker)] = _start(workspace.folder)
            except (OSError, sqlite3.Error, Timeout):
                log.exception("The workers could not be checked; trying again.")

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


def _start(folder: Path) -> BaseProcess:
    # Forking a process that has run numba or a web server's threads is not safe.
    worker = multiprocessing.get_context("spawn").Process(target=_work, args=(folder,), daemon=True)
    worker.start()
    return worker


def _work(folder: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C reaches the whole group; the parent ends its workers
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(10)  # pages come first
    workspace, is_warm = Workspace(folder), False
    while True:
        if claim := workspace.queue.claim():
            carry_out(workspace, claim)
        elif is_warm:
            time.sleep(IDLE_SECONDS)
        else:
            fit(simulate(Scenario(session_lengths=(5, 5))))
            is_warm = True


def _leave_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    wait([parent.sentinel])
    os._exit(0)


def carry_out(workspace: Workspace, claim: Claim) -> None:
    reported = time.monotonic()

    def progress(done: float) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            if not workspace.queue.report(claim, done):
                raise CancelledError

    try:
        workspace.run(claim.job, workspace.request(claim.job).tasks()[claim.task], progress)
    except CancelledError:
        workspace.queue.release(claim, WAITING)
    except InputError as error:
        workspace.queue.release(claim, FAILED, str(error))
    except OSError as error:
        workspace.queue.release(claim, FAILED, f"The result could not be stored: {error.strerror}.")
    except Exception as error:
        log.exception("A task of job %s failed.", claim.job)
        workspace.queue.release(
            claim, FAILED, f"An unexpected error stopped it ({error!r}). The server's log has details."
        )
    else:
        workspace.queue.release(claim, DONE)
