"""Are these the paths that the animal ran? One that is not can be corrected."""

from typing import Any

from dash import Input, Output, State, callback, ctx, dcc, html, no_update

from dsl_core.errors import InputError
from dsl_core.figures.track import stretch_figure
from dsl_core.records.judging import outcome_names, outcomes_of
from dsl_core.records.tracking.extraction import Correction, Extraction, places_in
from dsl_core.records.tracking.visits import Visit
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.callbacks import refusable
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.importing import common, track_form
from dsl_core.web.importing.track_form import Form
from dsl_core.wording.phrases import counted

ROWS_SHOWN = 200
PAID = {"same": "As the column or the rule says", "yes": "Yes", "no": "No"}


def layout() -> View:
    route = controls.field(
        "It really went", dcc.Input(id="review-route", type="text"), "The places in order, with commas between."
    )
    corrector = [
        controls.field("Look at path number", controls.number_box("review-number", 1, debounce=0.3)),
        html.Div(id="review-plot"),
        route,
        controls.field("Rewarded", controls.choice("review-paid", PAID, "same")),
        html.Div(id="review-problem"),
        html.Div(
            [html.Button("Correct this path", id="review-correct"), html.Button("Undo", id="review-undo")],
            className="actions",
        ),
    ]
    listing = [html.Div(id="review-paths"), html.P(html.Button("Download this recording's visit log", id="review-log"))]
    return [
        html.Div(id="review-summary"),
        html.Div(ui.columns(html.Div(listing), html.Div(corrector)), id="review", hidden=True),
    ]


def _route(stretch: list[Visit], between: str) -> str:
    return between.join(visit.place for visit in stretch)


def _index(number: object, found: Extraction) -> int:
    if number not in range(1, len(found.stretches) + 1):
        raise InputError(f"Give a path number from 1 to {len(found.stretches):,}.")
    return int(float(str(number))) - 1


def _paths(found: Extraction, current: int) -> View:
    """The page of paths that holds the current one."""
    record, first = found.record, current - current % ROWS_SHOWN
    names = [outcome_names(record.maze)[each] for each in outcomes_of(record)]
    rows = [
        (
            row + 1,
            f"{stretch[0].time:.1f}",
            _route(stretch, " → ")[:200],
            ui.badge("other", "caution") if record.path[row] < 0 else names[row],
            "yes" if record.reward[row] else "no",
            ui.badge("gap", "caution")
            if ((found.gaps >= stretch[0].time) & (found.gaps < stretch[-1].time)).any()
            else "",
        )
        for row, stretch in enumerate(found.stretches[first : first + ROWS_SHOWN], start=first)
    ]
    more = ui.hint(f"Paths {first + 1:,} to {first + len(rows):,}. Look at another path number to see the others.")
    table = ui.table(["Path", "From (s)", "Route", "Kind", "Rewarded", "Track"], rows, current - first)
    return [table, more if len(rows) < len(names) else None]


def _stretch(found: Extraction, index: int, values: Form) -> View:
    if found.positions is None:
        return None
    stretch, about = found.stretches[index], workspace().uploads.questions(values["upload"]).tracks[values["recording"]]
    during = (found.times >= stretch[0].time) & (found.times <= stretch[-1].time)
    zones = {place: outline for place, outline in values["zones"].items() if place in found.record.maze.exits}
    figure = stretch_figure(found.positions, found.positions[during], zones, about.is_y_down)
    return ui.graph(figure)


@callback(
    Output("review-summary", "children"),
    Output("review", "hidden"),
    Output("review-paths", "children"),
    Output("review-plot", "children"),
    Output("review-route", "value"),
    inputs=[Input("review-number", "value"), track_form.form(Input)],
)
def review(number: float | None, values: Form) -> tuple[Any, ...]:
    common.forget_problem()
    try:
        found = track_form.extraction_from(values)
    except InputError as error:
        return common.still_to_do(error), True, None, None, no_update
    record = found.record
    visits, paths = counted(len(found.visits), "visit"), counted(len(record.path), "path")
    said = html.Strong(f"{visits} make {paths}, {record.reward.sum():,.0f} rewarded.")
    summary = [html.P(said), html.Div(ui.bullets(record.notes), className="hint")]
    if not found.stretches:
        summary.append(ui.hint("A path runs from one reward site to the next. Check the zones."))
        return summary, True, None, None, no_update
    index = int(min(max(number or 1, 1), len(found.stretches))) - 1
    return summary, False, _paths(found, index), _stretch(found, index, values), _route(found.stretches[index], ", ")


@callback(
    Output("track-corrections", "data"),
    Output("review-problem", "children"),
    inputs=[
        Input("review-correct", "n_clicks"),
        Input("review-undo", "n_clicks"),
        track_form.form(State, **{name: State(f"review-{name}", "value") for name in ("number", "route", "paid")}),
    ],
    prevent_initial_call=True,
)
def correct(_: int, __: int, values: Form) -> tuple[Any, View]:
    recording = str(values["recording"])
    made = values["corrections"].get(recording, [])
    try:
        made = made[:-1] if ctx.triggered_id == "review-undo" else [*made, _correction(values).model_dump()]
    except InputError as error:
        return no_update, ui.problems("The path was not corrected", str(error).splitlines())
    return values["corrections"] | {recording: made}, None


def _correction(values: Form) -> Correction:
    found = track_form.extraction_from(values)
    stretch = found.stretches[_index(values["number"], found)]
    places = places_in(values["route"] or "", found.record.maze)
    reward = {"yes": True, "no": False}.get(values["paid"])
    return Correction.checked(
        "", {"began": stretch[0].time, "ended": stretch[-1].time, "places": places, "reward": reward}
    )


@callback(
    Output("review-problem", "children", allow_duplicate=True),
    inputs=[Input("review-log", "n_clicks"), track_form.form(State)],
    prevent_initial_call=True,
)
@refusable("There is no visit log yet")
def download_log(_: int, values: Form) -> None:
    common.offer("visit-log.csv", track_form.extraction_from(values).visit_log())
