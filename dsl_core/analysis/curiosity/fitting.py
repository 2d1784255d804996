"""Curiosity as a method: the talk's models first, then what goes beyond them."""

from collections.abc import Callable

from dsl_core.analysis.curiosity.motives import fit_motives
from dsl_core.analysis.curiosity.results import Curiosity, Rivals
from dsl_core.analysis.curiosity.reward_map import RewardMaps, reward_maps
from dsl_core.analysis.curiosity.rivals import try_rivals
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.talk import fit_talk
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.analysis.method import Check, Method
from dsl_core.analysis.results import Result
from dsl_core.progress import Progress, quietly
from dsl_core.records.record import Record
from dsl_core.values import Value


def map_rewards(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> RewardMaps:
    return reward_maps(Trials(record, settings))


def _extra(
    run: Callable[[Record, CuriositySettings, Progress], Value], returns: type[Value], doing: str, cost: float
) -> Check[CuriositySettings, Curiosity]:
    """These fit models of their own, so they have no use for the four that came first."""
    return Check(lambda record, settings, _, progress: run(record, settings, progress), returns, doing, cost)


EXTRAS = {
    "rivals": _extra(try_rivals, Rivals, "predicting the second half", 2.5),
    "reward_maps": _extra(map_rewards, RewardMaps, "mapping rewards", 0.5),
    "timeline": _extra(fit_motives, Result, "fitting the timeline of motives", 25),
}


def extras_for(settings: CuriositySettings) -> list[str]:
    return [] if settings.models_only or settings.parameters else list(EXTRAS)


CURIOSITY = Method("models", fit_talk, Curiosity, "fitting the four models", EXTRAS, extras_for)


def fit_curiosity(record: Record, settings: CuriositySettings | None = None, progress: Progress = quietly) -> Curiosity:
    """Fit one mouse in the labyrinth."""
    return CURIOSITY.run(record, settings or CuriositySettings(), progress)
