"""A maze, drawn and put in words."""

from dsl_core.figures.maze import maze_figure
from dsl_core.mazes.maze import Maze
from dsl_core.web import components as ui
from dsl_core.web.components import View
from dsl_core.wording.phrases import counted, listed


def described(maze: Maze) -> View:
    if maze.episode_ends == "round trip":
        ends = "the animal is back where the session began"
    else:
        ends = f"it reaches {listed(maze.episode_ends, 'or')}" if maze.episode_ends else "the session does"
    words = f"{maze.task.plain} An episode ends when {ends}."
    how = f"Reward sites are green. {counted(len(maze.paths), 'path')} join them."
    return [ui.chart(maze_figure(maze), maze.title, how), ui.hint(words)]
