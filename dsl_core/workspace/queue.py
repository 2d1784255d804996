"""The job queue, on diskcache. A job is a list of tasks; claiming one is a single transaction."""

import errno
import json
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import psutil
from diskcache import Cache, Disk
from diskcache.core import MODE_RAW

from dsl_core.errors import InputError
from dsl_core.workspace.files import NotFoundError, check_writable
from dsl_core.workspace.jobs import DONE, FAILED, RUNNING, WAITING, Attempt, Job, Process

MAX_ACTIVE_JOBS = 200
MOST_CRASHES = 5


class JsonDisk(Disk):  # type: ignore[misc]
    """Values as JSON inside the database. diskcache's own disks unpickle, and its side files do not roll back."""

    def store(self, value: Any, read: bool, key: Any = None) -> tuple[int, int, None, str]:
        return 0, MODE_RAW, None, json.dumps(value)

    def fetch(self, mode: int, filename: str | None, value: str, read: bool) -> Any:
        return json.loads(value)

    def get(self, key: Any, raw: bool) -> str:
        return str(key)


class Claim(NamedTuple):
    job: str
    task: int


class Queue:
    def __init__(self, folder: Path) -> None:
        self._cache = Cache(str(folder), disk=JsonDisk, eviction_policy="none")

    def __contains__(self, job_id: str) -> bool:
        return f"job {job_id}" in self._cache

    def submit(self, job_id: str, needs: Sequence[int], costs: Sequence[float] = (), is_done: bool = False) -> None:
        """Does nothing if the job is there already."""
        with self._transaction():
            if job_id not in self:
                self._check_room()
                states = (DONE if is_done else WAITING) * len(needs)
                self._save(Job(id=job_id, created=time.time(), needs=list(needs), costs=list(costs), states=states))
                self._cache["all"] = [job_id, *self._cache.get("all", [])]

    def get(self, job_id: str) -> Job:
        stored = self._cache.get(f"job {job_id}")
        if stored is None:
            raise NotFoundError("There is no job at this address.")
        return Job.model_validate(stored)

    def latest(self, count: int) -> list[Job]:
        """The newest jobs, and any older ones that are still active."""
        return [self.get(each) for each in dict.fromkeys([*self._cache.get("all", [])[:count], *self._active()])]

    def cancel(self, job_id: str) -> None:
        with self._editing(job_id) as job:
            job.cancelled = job.is_active or job.cancelled

    def retry(self, job_id: str) -> None:
        """Finished tasks are kept."""
        with self._editing(job_id) as job:
            self._check_room()
            job.states, job.cancelled, job.pace = job.states.replace(FAILED, WAITING), False, None
            job.crashes, job.errors = {}, {}

    def forget(self, job_id: str) -> bool:
        """False, and nothing happens, while the job is still active."""
        with self._transaction():
            if self.get(job_id).is_active:
                return False
            del self._cache[f"job {job_id}"]
            self._cache["all"] = [each for each in self._cache["all"] if each != job_id]
            return True

    def claim(self) -> Claim | None:
        """Jobs take turns, so a long study does not hold up a single fit."""
        if not self._active():
            return None
        with self._transaction():
            active = self._active()
            for job in map(self.get, active):
                if (task := job.next_task()) is not None:
                    job.set_state(task, RUNNING)
                    job.running[task] = Attempt(worker=_this_process())
                    job.pace = job.pace or (time.time(), job.progress)
                    self._cache["active"] = [*(each for each in active if each != job.id), job.id]
                    self._save(job)
                    return Claim(job.id, task)
        return None

    def report(self, claim: Claim, done: float) -> bool:
        """Note a task's progress. False if it should stop."""
        with self._editing(claim.job) as job:
            if claim.task in job.running:
                job.running[claim.task].done = done
            return not job.cancelled

    def release(self, claim: Claim, state: str, error: str | None = None) -> None:
        with self._editing(claim.job) as job:
            job.set_state(claim.task, state)
            if error:
                job.errors[claim.task] = error

    def rescue(self, crashed: Sequence[int] = ()) -> None:
        """Put back the tasks of workers that are gone. Only those of the `crashed` ids count against a task."""
        if all(_is_alive(each.worker) for job in map(self.get, self._active()) for each in job.running.values()):
            return
        with self._transaction():
            for job in map(self.get, self._active()):
                lost = {task: each.worker[0] for task, each in job.running.items() if not _is_alive(each.worker)}
                for task, worker in lost.items():
                    job.crashes[task] = job.crashes.get(task, 0) + (worker in crashed)
                    job.set_state(task, WAITING if job.crashes[task] < MOST_CRASHES else FAILED)
                    if job.states[task] == FAILED:
                        job.errors[task] = (
                            f"It stopped its worker {MOST_CRASHES} times. The machine may be short of memory."
                        )
                if lost:
                    job.pace = None
                    self._save(job)

    def _active(self) -> list[str]:
        return self._cache.get("active", [])

    def _check_room(self) -> None:
        if len(self._active()) >= MAX_ACTIVE_JOBS:
            raise InputError(f"{MAX_ACTIVE_JOBS} jobs are waiting already. Let some finish, or cancel them.")

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._cache.transact():
                yield
        except sqlite3.OperationalError as error:
            self._cache.close()  # diskcache leaves a failed commit open; the next use reconnects
            raise OSError(errno.EIO, f"the queue cannot be written ({error}); the disk may be full") from None

    @contextmanager
    def _editing(self, job_id: str) -> Iterator[Job]:
        with self._transaction():
            job = self.get(job_id)
            yield job
            self._save(job)

    def _save(self, job: Job) -> None:
        check_writable()
        self._cache[f"job {job.id}"] = job.model_dump()
        active = self._active()
        if job.is_active != (job.id in active):
            self._cache["active"] = [job.id, *active] if job.is_active else [each for each in active if each != job.id]


def _this_process() -> Process:
    """Asked anew for each claim, as the time of creation moves when the system's clock is set."""
    process = psutil.Process()
    return process.pid, process.create_time()


def _is_alive(worker: Process) -> bool:
    try:
        process = psutil.Process(worker[0])
        return abs(process.create_time() - worker[1]) < 2 and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
