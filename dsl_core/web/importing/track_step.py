"""Where on the track are the maze's places?"""

from typing import Any

import numpy as np
from dash import ALL, Input, Output, State, callback, clientside_callback, dcc, html, no_update

from dsl_core.errors import InputError
from dsl_core.figures.track import track_figure
from dsl_core.records.guessing_labels import guess_zoned_maze
from dsl_core.records.mapping import Mapping, Tracking
from dsl_core.records.naming import check_pattern, guess_pattern
from dsl_core.records.tracking.cleaning import landmarks
from dsl_core.records.tracking.extraction import Edits, identity
from dsl_core.records.tracking.track import About
from dsl_core.records.tracking.visits import followed
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.callbacks import explained, pressed, refusable
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.importing import common, track_form, track_review
from dsl_core.web.importing.track_form import Form
from dsl_core.wording.phrases import counted
from dsl_core.workspace.reading import Answers, title_of
from dsl_core.workspace.uploads import Questions, Upload

USUAL_STEP_SECONDS = 0.04  # for cleaning the plot's points, since it is drawn before the frame rate is known
MOST_NAMED_BY_HAND = 200
MOST_LANDMARKS = 60
DRAWING_HELP = (
    "Pick a place, then drag over the plot. Give a zone to each reward site and each junction, wide enough that the "
    "animal cannot pass beside it. Check that left and right are as in your maze. The zones hold for every recording."
)


def layout(upload: Upload, questions: Questions, maze_id: str | None, given: Mapping | None, saved: str | None) -> View:
    tracks = questions.tracks
    mapping = given if given and given.tracking else Mapping(file_name=guess_pattern([each.name for each in tracks]))
    how, flags = mapping.tracking or Tracking(), track_form.flags_of(tracks)
    picker = common.maze_picker(upload, questions, maze_id or guess_zoned_maze(flags))
    recording = controls.field(
        "Recording on show", controls.choice("track-recording", dict(enumerate(each.title for each in tracks)), 0)
    )
    plot = dcc.Graph(id="track-plot", config=ui.GRAPH_CONFIG | {"doubleClick": False}, style={"height": 520})
    choices = html.Div([picker, common.saved_picker(True, saved), *track_form.settings(tracks, mapping, how)])
    actions = common.buttons(
        html.Button("Make the dataset", id="track-read", className="primary"),
        html.Button("Save these zones as a mapping", id="track-save"),
    )
    return [
        dcc.Store("track-zones", data=how.zones),
        dcc.Store(
            "track-given", data={flag: how.flags.get(flag, track_form.NONE) for flag in flags if mapping.tracking}
        ),
        dcc.Store("track-drawn"),
        dcc.Store("track-corrections", data={}),
        ui.heading(
            "From a track to visits", f"{title_of(upload)} · {tracks[0].source} · {counted(len(tracks), 'recording')}"
        ),
        ui.problems("These will be left out", questions.problems, "caution") if questions.problems else None,
        ui.card("1. The maze and the recording", ui.columns(choices, html.Div(id="import-drawing"))),
        ui.card(
            "2. Tie zones to the maze's places",
            html.Div(recording, hidden=len(tracks) < 2),
            html.Div(
                ui.columns(plot, html.Div([ui.hint(DRAWING_HELP), *track_form.drawing_tools()]), kind="wide-left"),
                hidden=not any(each.points for each in tracks),
            ),
            html.Div(id="track-flags"),
        ),
        ui.card("3. Review the paths", track_review.layout()),
        ui.card("4. Name the animals and sessions", _names(tracks, mapping.file_name), actions),
    ]


def _names(tracks: tuple[About, ...], pattern: str) -> View:
    def box(role: str, at: int) -> View:
        return controls.unlabelled(f"{role} of recording {at + 1}", controls.text_box({f"{role}-of": at}, ""))

    rows = [
        (each.title, f"{each.frames:,}", box("subject", at), box("session", at))
        for at, each in enumerate(tracks[:MOST_NAMED_BY_HAND])
    ]
    return [
        controls.field("What the file's name says", controls.text_box("track-pattern", pattern), common.PATTERN_HELP),
        ui.table(["Recording", "Frames", "Animal", "Session"], rows),
        ui.hint("Type over a name to change it. Recordings with the same animal become its sessions."),
    ]


@callback(
    Output({"subject-of": ALL}, "placeholder"),
    Output({"session-of": ALL}, "placeholder"),
    Input("track-pattern", "value"),
    State("upload-id", "data"),
)
def show_names(pattern: str | None, upload_id: str) -> tuple[list[str], list[str]]:
    def named(about: About) -> tuple[object, object]:
        try:
            return identity(about, check_pattern(pattern or "{subject}"), Edits())
        except InputError:
            return "The name does not fit", "?"

    names = [named(each) for each in workspace().uploads.questions(upload_id).tracks[:MOST_NAMED_BY_HAND]]
    return [str(subject) for subject, _ in names], [str(session) for _, session in names]


@callback(
    Output("track-flags", "children"),
    Input("import-maze", "value"),
    State("track-given", "data"),
    State("upload-id", "data"),
)
@explained
def show_flags(maze_id: str, given: dict[str, str], upload_id: str) -> View:
    flags = track_form.flags_of(workspace().uploads.questions(upload_id).tracks)
    return track_form.flag_fields(flags, workspace().mazes.get(maze_id), given)


# Dash drops a callback's answer when it is set off again, so a zoom or a resize must not reach `edit_zones`.
# The change is then cleared, since Dash would not report the same one twice.
clientside_callback(
    "(change) => [change?.shapes?.at(-1) ?? window.dash_clientside.no_update, null]",
    Output("track-drawn", "data"),
    Output("track-plot", "relayoutData"),
    Input("track-plot", "relayoutData"),
)


@callback(
    Output("track-zones", "data"),
    Input("track-drawn", "data"),
    Input("track-remove", "n_clicks"),
    State("track-place", "value"),
    State("track-zones", "data"),
    prevent_initial_call=True,
)
def edit_zones(shape: dict[str, Any] | None, _: int, place: str | None, zones: dict[str, Any]) -> dict[str, Any]:
    if pressed():
        return {each: outline for each, outline in zones.items() if each != place}
    outline = track_form.outline_in(shape or {})
    return zones | {place: outline} if place and len(outline) > 2 else zones


@callback(
    Output("track-place", "options"),
    Output("track-place", "value"),
    Input("import-maze", "value"),
    Input("track-zones", "data"),
    State("track-place", "value"),
)
def offer_places(maze_id: str, zones: dict[str, Any], place: str | None) -> tuple[list[dict[str, str]], str]:
    """Once a place has its zone, the next one without is picked."""
    places = list(workspace().mazes.get(maze_id).exits)
    options = [{"label": f"{each} ✓" if each in zones else each, "value": each} for each in places]
    return options, min(places, key=lambda each: (each in zones, each != place))


@callback(
    Output("track-plot", "figure"),
    inputs=[
        track_form.form(
            State,
            maze=Input("import-maze", "value"),
            zones=Input("track-zones", "data"),
            flags=Input({"flag": ALL}, "value"),
            **{name: Input(f"track-{name}", "value") for name in ("recording", "point", "confidence", "tool")},
        )
    ],
)
def plot(values: Form) -> Any:
    try:
        how = track_form.mapping_from(values | {"rate": None, "pattern": None}).tracking or Tracking()
        with workspace().uploads.track(values["upload"], values["recording"]) as track:
            if (clean := followed(track, how, USUAL_STEP_SECONDS)) is None:
                return no_update
            flagged = {
                f"{place}: {flag}": clean.positions[np.asarray(track.flag(flag))[clean.nearest] > 0]
                for flag, place in how.flags.items()
                if flag in track.about.flags
            }
            sampled = (
                track.point(each)[:: track.about.frames // 2000 + 1] for each in track.about.points[:MOST_LANDMARKS]
            )
            still = landmarks(sampled, how.least_confidence)
            return track_figure(clean.positions, still, how.zones, flagged, track.about.is_y_down, values["tool"])
    except InputError:  # the review says what is wrong
        return track_figure(np.zeros((0, 2)), np.zeros((0, 2)), {}, {}, False, values["tool"])


@callback(
    Output("import-problem", "children", allow_duplicate=True),
    inputs=[Input("track-read", "n_clicks"), track_form.form(State)],
    running=[(Output("track-read", "disabled"), True, False)],
    prevent_initial_call=True,
)
@refusable("The dataset was not made")
def read(_: int, values: Form) -> None:
    count = len(workspace().uploads.questions(values["upload"]).tracks)
    edits = {number: track_form.edits_from(values, number) for number in range(count)}
    common.go_on(values["upload"], Answers(mapping=track_form.mapping_from(values), edits=edits))


@callback(
    Output("import-problem", "children", allow_duplicate=True),
    inputs=[Input("track-save", "n_clicks"), track_form.form(State)],
    prevent_initial_call=True,
)
@refusable("The mapping is not complete")
def save(_: int, values: Form) -> None:
    common.offer_mapping(track_form.mapping_from(values))
