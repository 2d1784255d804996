"""Wall time in yardsticks, and the peak memory of a process with its children."""

import subprocess
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil

SHARED = Path(__file__).parents[3] / "shared"
Answer = TypeVar("Answer")


class Cost(NamedTuple):
    seconds: float
    yardsticks: float
    megabytes: float


def yardstick(rat: str = "rat1") -> float:
    command: list[str | Path] = [sys.executable, SHARED / "tools/yardstick.py", SHARED / f"data/tmaze/{rat}.csv"]
    return float(subprocess.check_output(command))


def measure(work: Callable[[], object], processes: Callable[[], list[psutil.Process]] = list) -> Cost:
    """A shared machine's speed drifts, so the yardstick is taken before each piece of work and after it."""
    unit, sizes, is_over = yardstick(), [0], threading.Event()

    def sample() -> None:
        with suppress(psutil.Error):
            sizes.append(sum(each.memory_info().rss for each in processes()))

    def watch() -> None:
        while not is_over.wait(0.1):
            sample()

    threading.Thread(target=watch, daemon=True).start()
    began = time.perf_counter()
    work()
    seconds = time.perf_counter() - began
    is_over.set()
    sample()
    return Cost(seconds, seconds / ((unit + yardstick()) / 2), max(sizes) / 1e6)


def family(pid: int | None = None) -> list[psutil.Process]:
    head = psutil.Process(pid)
    return [head, *head.children(recursive=True)]


def command(*arguments: object) -> Cost:
    """Of one `dsl` command, from start to exit."""
    started: list[subprocess.Popen[bytes]] = []

    def work() -> None:
        words = [Path(sys.executable).with_name("dsl"), *arguments]
        started.append(subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE))
        _, complaint = started[0].communicate()
        assert started[0].returncode == 0, complaint

    return measure(work, lambda: [each for process in started for each in family(process.pid)])


def apart(function: Callable[..., Answer], *arguments: Any) -> Answer:
    """Call it in a fresh process, so that its memory is its own."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def rounded(yardsticks: float) -> str:
    return f"{yardsticks:,.{int(yardsticks < 10)}f}"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)
