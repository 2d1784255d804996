"""What the steps for tables and for tracks share: the maze, saved mappings and the buttons."""

from collections.abc import Sequence

from dash import Input, Output, State, callback, dcc, html, set_props

from dsl_core.errors import InputError
from dsl_core.records.mapping import Mapping, write_mapping
from dsl_core.web import components as ui
from dsl_core.web import controls, maze_view
from dsl_core.web.callbacks import explained, go_to
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.uploading import start_reading
from dsl_core.workspace.kinds.read import ReadRequest
from dsl_core.workspace.reading import Answers
from dsl_core.workspace.uploads import Questions, Upload

UNITS = {"s": "Seconds", "ms": "Milliseconds", "min": "Minutes"}
PATTERN_HELP = "Write {subject} and {session} where they stand in the name, and * for a part that does not matter."
MOST_NAMES_SHOWN = 5


def maze_picker(upload: Upload, questions: Questions, maze_id: str) -> View:
    """Files that add to a dataset must be from its maze."""
    titles = workspace().mazes.titles()
    if upload.to and questions.maze:
        return controls.field(
            "Maze", controls.choice("import-maze", {questions.maze: titles[questions.maze]}, questions.maze)
        )
    build = dcc.Link("Mine is not here: build it", href=f"/mazes?then={upload.id}")
    return html.Div([controls.field("Maze", controls.choice("import-maze", titles, maze_id)), html.P(build)])


def saved_picker(for_tracks: bool, chosen: str | None) -> View:
    saved = {
        key: f"{each.title}, {ui.when(each.created)}"
        for key, each in workspace().mappings.offered().items()
        if bool(each.mapping.tracking) == for_tracks
    }
    label = "Reuse earlier zones" if for_tracks else "Reuse an earlier mapping"
    return controls.field(label, controls.choice("import-saved", saved, chosen)) if saved else None


def buttons(*own: View) -> View:
    return [html.Div(id="import-problem"), ui.actions(*own), dcc.Download("import-download")]


def forget_problem() -> None:
    """Once the form has changed, what its buttons last said is stale."""
    set_props("import-problem", {"children": None})


def go_on(upload_id: str, answers: Answers) -> None:
    go_to(start_reading(ReadRequest.of(workspace().uploads.get(upload_id), answers)))


def offer(name: str, text: str) -> None:
    set_props("import-download", {"data": {"content": text, "filename": name}})


def offer_mapping(mapping: Mapping) -> None:
    offer("mapping.json", write_mapping(mapping))


def still_to_do(error: InputError, title: str = "Still to settle") -> View:
    return ui.problems(title, str(error).splitlines(), "caution")


def first_of(lines: Sequence[str]) -> list[str]:
    more = len(lines) - MOST_NAMES_SHOWN
    return [*lines[:MOST_NAMES_SHOWN], *[f"and {more:,} more"] * (more > 0)]


@callback(Output("import-drawing", "children"), Input("import-maze", "value"))
@explained
def draw(maze_id: str) -> View:
    return maze_view.described(workspace().mazes.get(maze_id))


@callback(Input("import-saved", "value"), State("upload-id", "data"), prevent_initial_call=True)
def reuse(mapping_id: str, upload_id: str) -> None:
    go_to(f"/import/{upload_id}?mapping={mapping_id}")
