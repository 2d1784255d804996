"""What is needed to read these files: a maze, a mapping, or zones."""

import dash
from dash import dcc

from dsl_core.web.callbacks import explained
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.importing import table_step, track_step

dash.register_page(__name__, path_template="/import/<upload_id>", title="Read your files · DSL Dashboard")


@explained
def layout(upload_id: str = "", maze: str | None = None, mapping: str | None = None, **_: str) -> View:
    upload, questions = workspace().uploads.get(upload_id), workspace().uploads.questions(upload_id)
    saved = workspace().mappings.get(str(mapping)).mapping if mapping else None
    if str(maze) not in workspace().mazes.titles():
        maze = workspace().mazes.id_of(saved.maze) if saved and saved.maze else questions.maze
    step = track_step if questions.tracks else table_step
    return [
        dcc.Store("upload-id", data=upload_id),
        *step.layout(upload, questions, maze, saved or questions.mapping, mapping),
    ]
