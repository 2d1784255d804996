"""What is needed to read these files: a maze, a mapping, or zones."""

import dash
from dash import dcc

from dsl_core.web import components as ui
from dsl_core.web.context import workspace
from dsl_core.web.importing import table_step, track_step
from dsl_core.workspace.mappings import mappings_of
from dsl_core.workspace.reading import id_of_maze

dash.register_page(__name__, path_template="/import/<upload_id>", title="Read your files · DSL Dashboard")


@ui.explained
def layout(upload_id: str = "", maze: str | None = None, mapping: str | None = None, **_: str) -> ui.View:
    upload, questions = workspace().uploads.get(upload_id), workspace().uploads.questions(upload_id)
    saved = mappings_of(workspace()).get(str(mapping)).mapping if mapping else None
    if str(maze) not in workspace().mazes.titles():
        maze = id_of_maze(workspace(), saved.maze) if saved and saved.maze else questions.maze
    step = track_step if questions.tracks else table_step
    return [
        dcc.Store("upload-id", data=upload_id),
        *step.layout(upload, questions, maze, saved or questions.mapping, mapping),
    ]
