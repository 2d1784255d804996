"""Reporting how far a long piece of work has come."""

from collections.abc import Callable

Progress = Callable[[float], None]  # told the share done; it may raise to cancel


def quietly(_: float) -> None:
    """Progress that nobody watches."""


def part_of(progress: Progress, index: int, count: int) -> Progress:
    return lambda done: progress((index + done) / count)
