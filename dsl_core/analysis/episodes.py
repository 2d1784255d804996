"""Does the answer survive another definition of an episode?

Where an episode ends is a modelling choice. It decides which choices share a reward, and so which rule fits.
"""

from dataclasses import replace
from typing import Literal

import numpy as np

from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.results import CONFIDENT, Definition, Episodes, Result
from dsl_core.analysis.settings import Settings
from dsl_core.mazes.maze import Maze
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.record import Record, SessionName


def vary_episodes(record: Record, settings: Settings, result: Result, progress: Progress = quietly) -> Episodes:
    others, found = _other_definitions(record.maze), []
    for index, (name, ends) in enumerate(others.items()):
        varied = replace(record, maze=record.maze.model_copy(update={"episode_ends": ends}))
        fit = fit_timeline(varied, settings, part_of(progress, index, len(others))).lead
        found.append(
            Definition(
                name=name,
                log_likelihood=fit.log_likelihood,
                timeline=fit.timeline,
                map_changes=_overturned(result, result.lead.map_posterior, fit.map_posterior),
                rule_changes=_overturned(result, result.lead.rule_posterior, fit.rule_posterior),
            )
        )
    return Episodes(definitions=found)


def _other_definitions(maze: Maze) -> dict[str, Literal["round trip"] | tuple[str, ...]]:
    definitions: dict[str, Literal["round trip"] | tuple[str, ...]] = {"at every reward site": maze.sites}
    if maze.episode_ends != "round trip":
        definitions["back where the session began"] = "round trip"
        if rest := tuple(site for site in maze.sites if site not in maze.episode_ends):
            definitions["at each of the other sites"] = rest
    return {name: ends for name, ends in definitions.items() if set(ends) != set(maze.episode_ends)}


def _overturned(result: Result, before: dict[str, list[float]], after: dict[str, list[float]]) -> list[SessionName]:
    """The sessions in which something had a probability of 0.9 or more, and now has less than a half."""
    lost = (np.array(list(before.values())) >= CONFIDENT) & (np.array(list(after.values())) < 0.5)
    return [result.sessions[at] for at in np.flatnonzero(lost.any(axis=0))]
