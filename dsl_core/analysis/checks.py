"""Dynamic Structure Learning as a method: the timeline, and the checks that follow it."""

from dsl_core.analysis.episodes import vary_episodes
from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.intervals import find_intervals
from dsl_core.analysis.method import Check, Method
from dsl_core.analysis.prediction import predict
from dsl_core.analysis.replicas import replicate
from dsl_core.analysis.results import Episodes, Intervals, Prediction, Replicas, Result, SwitchTest
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.switch import check_switch
from dsl_core.errors import InputError
from dsl_core.learning.blocks import in_blocks
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import Record

CHECKS: dict[str, Check[Settings, Result]] = {
    "switch": Check(check_switch, SwitchTest, "testing for a switch", 1.5),
    "replicas": Check(replicate, Replicas, "simulating animals from the fit", 0.5),
    "intervals": Check(find_intervals, Intervals, "finding intervals", 0.5),
    "prediction": Check(predict, Prediction, "predicting later sessions", 1.5),
    "episodes": Check(vary_episodes, Episodes, "trying other definitions of an episode", 2),
}


def checks_for(settings: Settings) -> list[str]:
    if settings.timeline_only:
        return []
    return list(CHECKS) if settings.parameters is None else ["replicas"]  # the others would have to fit


TIMELINES = Method("timeline", fit_timeline, Result, "fitting the timeline", CHECKS, checks_for)


def fit(record: Record, settings: Settings | None = None, progress: Progress = quietly) -> Result:
    """Fit one animal and, unless the settings say `timeline_only`, check the fit."""
    settings = settings or Settings()
    if is_labyrinth(record.maze) and not settings.block_episodes and len(record.sessions) == 1:
        raise InputError(f"{record.subject} has one session in the labyrinth. Use the curiosity fit, or blocks.")
    return TIMELINES.run(in_blocks(record, settings.block_episodes), settings, progress)
