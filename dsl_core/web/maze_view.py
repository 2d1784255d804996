"""A maze, drawn and put in words."""

from dsl_core.analysis.wording import counted, listed
from dsl_core.figures.maze import maze_figure
from dsl_core.mazes.maze import Maze
from dsl_core.web import components as ui


def described(maze: Maze) -> ui.View:
    ends = (
        "the animal is back where the session began"
        if maze.episode_ends == "round trip"
        else f"it reaches {listed(maze.episode_ends, 'or')}"
    )
    words = f"{maze.task.plain} An episode ends when {ends if maze.episode_ends else 'the session does'}."
    how = f"Reward sites are green. {counted(len(maze.paths), 'path')} join them."
    return [ui.chart(maze_figure(maze), maze.title, how), ui.hint(words)]
