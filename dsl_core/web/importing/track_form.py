"""The tracking step's form, and what its values make."""

import re
from typing import Any

from dash import ALL, State, dcc, html

from dsl_core.mazes.maze import Maze
from dsl_core.records.guessing_labels import guess_zone
from dsl_core.records.mapping import Mapping, Tracking
from dsl_core.records.tracking.extraction import Edits, Extraction, extract
from dsl_core.records.tracking.track import About
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.importing import common

NONE = ""
TOOLS = {"drawrect": "Rectangle", "drawclosedpath": "Freehand"}
MOST_CORNERS = 100
Form = dict[str, Any]


def form(kind: Any, **others: Any) -> Form:
    """The form's values, as a callback's inputs or states."""
    values = ("recording", "point", "rate", "unit", "confidence", "shortest", "reward", "pattern")
    return {
        "upload": State("upload-id", "data"),
        "maze": kind("import-maze", "value"),
        "zones": kind("track-zones", "data"),
        "corrections": kind("track-corrections", "data"),
        "flags": kind({"flag": ALL}, "value"),
        "subjects": kind({"subject-of": ALL}, "value"),
        "sessions": kind({"session-of": ALL}, "value"),
        **{name: kind(f"track-{name}", "value") for name in values},
    } | others


def flags_of(tracks: tuple[About, ...]) -> list[str]:
    return list(dict.fromkeys(flag for each in tracks for flag in each.flags))


def settings(tracks: tuple[About, ...], mapping: Mapping, how: Tracking) -> View:
    points, units = {point: point for each in tracks for point in each.points}, {each.unit for each in tracks}
    point = controls.choice("track-point", points, how.point if how.point in points else next(iter(points), None))
    rewards = {NONE: "The maze's rule"} | {flag: f"The column {flag}" for flag in flags_of(tracks)}
    guess = next((each for each in rewards if "reward" in each.lower() and "zone" not in each.lower()), None)
    likely = how.reward if mapping.tracking else guess
    rate = controls.field(
        "Frames per second",
        controls.number_box("track-rate", how.frame_rate, debounce=0.4),
        "Of the video. The file does not say.",
    )
    unit = controls.field(
        "Times are in", controls.choice("track-unit", common.UNITS, mapping.time_unit), "The file does not say."
    )
    confidence = controls.number_box("track-confidence", how.least_confidence, debounce=0.4)
    shortest = controls.number_box("track-shortest", how.shortest_visit, debounce=0.4)
    return [
        html.Div(controls.field("Point to follow", point), hidden=len(points) < 2),
        html.Div(rate, hidden="frames" not in units),
        html.Div(unit, hidden=None not in units),
        controls.field(
            "Rewards come from", controls.choice("track-reward", rewards, likely if likely in rewards else NONE)
        ),
        ui.folded(
            "Noise",
            controls.field(
                "Least confidence", confidence, "From 0 to 1. Points that the tracker is less sure of are left out."
            ),
            controls.field("Shortest visit, in seconds", shortest, "A briefer entry into a zone is no visit."),
        ),
    ]


def flag_fields(flags: list[str], maze: Maze, chosen: dict[str, str]) -> View:
    """A choice that this maze cannot have gives way to a guess."""
    if not flags:
        return None
    options = {NONE: "Not a place"} | {place: place for place in maze.exits}
    values = {flag: chosen[flag] if chosen.get(flag) in options else guess_zone(flag, maze) or NONE for flag in flags}
    fields = [
        controls.field(flag, controls.choice({"flag": at}, options, values[flag])) for at, flag in enumerate(flags)
    ]
    about = ui.hint("These are its columns of 0 and 1. Say which mark a place.")
    return [html.H3("Or use the file's own zones"), about, controls.fields(*fields)]


def drawing_tools() -> View:
    return [
        html.H3("Draw a zone for"),
        dcc.RadioItems([], id="track-place", inline=True, className="tabs"),
        html.H3("As a"),
        controls.tabs("track-tool", TOOLS, "drawrect"),
        html.Button("Remove this place's zone", id="track-remove"),
    ]


def outline_in(shape: dict[str, Any]) -> list[list[float]]:
    """The corners of a shape that was drawn on the plot."""
    if shape.get("type") == "rect":
        return [
            [round(shape[x], 4), round(shape[y], 4)]
            for x, y in (("x0", "y0"), ("x1", "y0"), ("x1", "y1"), ("x0", "y1"))
        ]
    pairs = re.findall(r"[ML]([-+.\de]+),([-+.\de]+)", shape.get("path", ""))
    return [[round(float(x), 4), round(float(y), 4)] for x, y in pairs[:: len(pairs) // MOST_CORNERS + 1]]


def mapping_from(values: Form) -> Mapping:
    maze = workspace().mazes.get(values["maze"])
    flags = flags_of(workspace().uploads.questions(values["upload"]).tracks)
    tracking = {
        "point": values["point"],
        "zones": {place: outline for place, outline in values["zones"].items() if place in maze.exits},
        "flags": {flag: place for flag, place in zip(flags, values["flags"], strict=False) if place in maze.exits},
        "reward": values["reward"] or None,
        "frame_rate": values["rate"],
        "least_confidence": values["confidence"],
        "shortest_visit": values["shortest"],
    }
    fields = {"maze": maze, "time_unit": values["unit"], "file_name": values["pattern"] or "{subject}"}
    return Mapping.checked("", fields | {"tracking": Tracking.checked("", tracking)})


def edits_from(values: Form, number: int) -> Edits:
    typed = {role: "".join(filter(None, values[f"{role}s"][number : number + 1])) for role in ("subject", "session")}
    return Edits.checked("", typed | {"corrections": values["corrections"].get(str(number), ())})


def extraction_from(values: Form) -> Extraction:
    """Of the recording on show."""
    mapping, number = mapping_from(values), values["recording"]
    with workspace().uploads.track(values["upload"], number) as track:
        return extract(track, mapping.maze, mapping, edits_from(values, number))
