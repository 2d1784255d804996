"""What the steps for tables and for tracks share: the maze, saved mappings and the buttons."""

from collections.abc import Sequence
from typing import Any

from dash import Input, Output, State, callback, dcc, html, set_props

from dsl_core.errors import InputError
from dsl_core.records.mapping import Mapping, write_mapping
from dsl_core.web import components as ui
from dsl_core.web import maze_view
from dsl_core.web.context import workspace
from dsl_core.web.uploading import start_reading
from dsl_core.workspace.kinds.read import ReadRequest
from dsl_core.workspace.mappings import mappings_of
from dsl_core.workspace.reading import Answers
from dsl_core.workspace.uploads import Questions, Upload

UNITS = {"s": "Seconds", "ms": "Milliseconds", "min": "Minutes"}
PATTERN_HELP = "Write {subject} and {session} where they stand in the name, and * for a part that does not matter."
MOST_NAMES_SHOWN = 5


def maze_picker(upload: Upload, questions: Questions, maze_id: str) -> ui.View:
    """Files that add to a dataset must be from its maze."""
    titles = workspace().mazes.titles()
    if upload.to and questions.maze:
        return ui.field("Maze", ui.choice("import-maze", {questions.maze: titles[questions.maze]}, questions.maze))
    build = dcc.Link("Mine is not here: build it", href=f"/mazes?then={upload.id}")
    return html.Div([ui.field("Maze", ui.choice("import-maze", titles, maze_id)), html.P(build)])


def saved_picker(for_tracks: bool, chosen: str | None) -> ui.View:
    saved = {
        key: f"{each.title}, {ui.when(each.created)}"
        for key, each in mappings_of(workspace()).latest().items()
        if bool(each.mapping.tracking) == for_tracks
    }
    label = "Reuse earlier zones" if for_tracks else "Reuse an earlier mapping"
    return ui.field(label, ui.choice("import-saved", saved, chosen)) if saved else None


def text_box(identity: Any, value: str, **more: Any) -> ui.View:
    return dcc.Input(id=identity, value=value, type="text", debounce=0.4, **more)


def buttons(*controls: ui.View) -> ui.View:
    return [
        html.Div(id="import-problem"),
        html.Div(list(controls), className="actions"),
        dcc.Download("import-download"),
    ]


def go_on(upload_id: str, answers: Answers) -> None:
    ui.go_to(start_reading(ReadRequest.of(workspace().uploads.get(upload_id), answers)))


def offer(name: str, text: str) -> None:
    set_props("import-download", {"data": {"content": text, "filename": name}})


def offer_mapping(mapping: Mapping) -> None:
    offer("mapping.json", write_mapping(mapping))


def still_to_do(error: InputError, title: str = "Still to settle") -> ui.View:
    return ui.problems(title, str(error).splitlines(), "caution")


def first_of(lines: Sequence[str]) -> list[str]:
    more = len(lines) - MOST_NAMES_SHOWN
    return [*lines[:MOST_NAMES_SHOWN], *[f"and {more:,} more"] * (more > 0)]


@callback(Output("import-drawing", "children"), Input("import-maze", "value"))
@ui.explained
def draw(maze_id: str) -> ui.View:
    return maze_view.described(workspace().mazes.get(maze_id))


@callback(Input("import-saved", "value"), State("upload-id", "data"), prevent_initial_call=True)
def reuse(mapping_id: str, upload_id: str) -> None:
    ui.go_to(f"/import/{upload_id}?mapping={mapping_id}")
