"""How far a job has come: the state of each of its tasks."""

import time
from typing import Literal

from pydantic import BaseModel

WAITING, RUNNING, DONE, FAILED = "w", "r", "d", "f"
NOTHING = -1
Status = Literal["waiting", "running", "done", "failed", "cancelled"]
Process = tuple[int, float]  # its id and when it began, since ids are used again


class Attempt(BaseModel):
    worker: Process
    done: float = 0.0


class Job(BaseModel):
    id: str
    created: float
    needs: list[int]  # for each task, the one that must finish first, or NOTHING
    costs: list[float] = []  # of each task; without them, all count the same
    states: str  # a letter for each task
    running: dict[int, Attempt] = {}
    crashes: dict[int, int] = {}
    errors: dict[int, str] = {}
    cancelled: bool = False
    pace: tuple[float, float] | None = None  # a time at which work was under way, and the progress by then

    def next_task(self) -> int | None:
        index = -1
        while not self.cancelled and (index := self.states.find(WAITING, index + 1)) >= 0:
            if self.needs[index] == NOTHING or self.states[self.needs[index]] == DONE:
                return index
        return None

    def set_state(self, index: int, state: str) -> None:
        self.states = self.states[:index] + state + self.states[index + 1 :]
        self.running.pop(index, None)

    @property
    def is_active(self) -> bool:
        return bool(self.running) or self.next_task() is not None

    @property
    def status(self) -> Status:
        if self.states.count(DONE) == len(self.states):
            return "done"
        if self.cancelled:
            return "cancelled"
        if not self.is_active:
            return "failed"
        return "running" if self.pace else "waiting"

    @property
    def progress(self) -> float:
        costs = self.costs or [1.0] * len(self.states)
        done = sum(cost for cost, state in zip(costs, self.states, strict=True) if state == DONE)
        return min((done + sum(costs[task] * each.done for task, each in self.running.items())) / sum(costs), 1.0)

    @property
    def seconds_left(self) -> float | None:
        if self.status != "running" or not self.pace or DONE not in self.states or self.progress <= self.pace[1]:
            return None
        since, progress_then = self.pace
        return (time.time() - since) * (1 - self.progress) / (self.progress - progress_then)
