"""Time to a lasting switch. An animal that never switches is censored, not dropped."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dsl_core.analysis.results import Result
from dsl_core.arrays import FloatArray


class Onset(NamedTuple):
    time: int  # the position, from 1, of the lasting switch; or of the last session, if none was seen
    happened: bool


def onset_of(result: Result) -> Onset:
    """A switch that the test rejects is no switch."""
    switch = result.lead.lasting_switch
    if switch is None or result.switch_supported is False:
        return Onset(len(result.sessions), False)
    return Onset(result.sessions.index(switch.session) + 1, True)


def not_yet_switched(onsets: Sequence[Onset], horizon: int) -> FloatArray:
    """Kaplan and Meier's estimate of the share that has not switched by session 1, 2 and so on."""
    times, happened = np.array(onsets).T
    sessions = np.arange(1, horizon + 1)[:, None]
    return np.cumprod(1 - ((times == sessions) * happened).sum(axis=1) / (times >= sessions).sum(axis=1).clip(1))


def sessions_before_switch(onsets: Sequence[Onset], horizon: int) -> list[float]:
    """Jackknife pseudo-values of the restricted mean. They give a censored animal a value too, so none is dropped."""
    whole = not_yet_switched(onsets, horizon).sum()
    if len(onsets) == 1:
        return [whole]
    without = [not_yet_switched([*onsets[:at], *onsets[at + 1 :]], horizon).sum() for at in range(len(onsets))]
    return [len(onsets) * whole - (len(onsets) - 1) * each for each in without]
