"""Reporting how far a long piece of work has come."""

from collections.abc import Callable

Progress = Callable[[float], None]  # told the share done; it may raise to cancel


def quietly(_: float) -> None:
    """Progress that nobody watches."""


def stretch_of(progress: Progress, start: float, end: float) -> Progress:
    return lambda done: progress(start + done * (end - start))


def part_of(progress: Progress, index: int, count: int) -> Progress:
    return stretch_of(progress, index / count, (index + 1) / count)
