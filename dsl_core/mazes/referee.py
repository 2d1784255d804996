"""A maze's task as tables, for naming errors and for paying simulated animals."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from dsl_core.arrays import BoolArray, IntArray
from dsl_core.mazes.maze import Maze
from dsl_core.mazes.tasks import Memory, NamedPaths


class Referee(NamedTuple):
    """State 0 is a session's start."""

    outcome: IntArray  # [state, path]: index into the task's outcomes
    pays: BoolArray  # [state, path]
    following: IntArray  # [state, path]: the state afterwards
    between: IntArray  # [site, site]: a path that the task cannot tell from any other way between them, or -1


@lru_cache(maxsize=16)
def referee_of(maze: Maze) -> Referee:
    task = maze.task
    memories: list[Memory] = [()]
    states = {memories[0]: 0}
    outcome, following = [], []
    for memory in memories:
        verdicts = [task.judge(memory, path.route, maze.sites) for path in maze.paths]
        for _, after in verdicts:
            if after not in states:
                states[after] = len(memories)
                memories.append(after)
        outcome.append([task.outcomes.index(name) for name, _ in verdicts])
        following.append([states[after] for _, after in verdicts])
    pays = np.array([name in task.paying for name in task.outcomes])
    between = np.full((len(maze.sites), len(maze.sites)), -1)
    if not isinstance(task, NamedPaths):
        between[[path.start for path in maze.paths], [path.end for path in maze.paths]] = range(len(maze.paths))
    return Referee(np.array(outcome), pays[outcome], np.array(following), between)
