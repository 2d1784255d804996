"""Which column is which, and which label is which place?"""

from typing import Any

from dash import ALL, Input, Output, State, callback, dcc, html

from dsl_core.errors import InputError
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.records.guessing_labels import guess_maze
from dsl_core.records.judging import BY_RULE, agreement
from dsl_core.records.layouts import records_in
from dsl_core.records.mapping import Mapping
from dsl_core.records.naming import check_pattern, named_by
from dsl_core.records.record import Record
from dsl_core.records.survey import Survey
from dsl_core.records.vocabulary import TIMES
from dsl_core.web import components as ui
from dsl_core.web.callbacks import explained, refusable
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.importing import common, table_form
from dsl_core.web.paths_view import first_paths
from dsl_core.wording.phrases import counted
from dsl_core.workspace.files import NotFoundError
from dsl_core.workspace.reading import Answers, title_of
from dsl_core.workspace.uploads import Questions, Upload


def layout(upload: Upload, questions: Questions, maze_id: str | None, given: Mapping | None, saved: str | None) -> View:
    survey = _survey(upload.id)
    mapping = table_form.first_mapping(survey, given)
    picker = common.maze_picker(upload, questions, maze_id or guess_maze(survey, mapping.columns))
    columns, is_plain = table_form.columns_form(survey, mapping), table_form.is_plain(survey, mapping)
    about = f"{title_of(upload)}: check that the drawing and the task match yours"
    actions = common.buttons(
        html.Button("Read the files", id="import-read", className="primary"),
        html.Button("Save this mapping", id="import-save", hidden=is_plain),
        html.Button("Go on without these files", id="import-skip", hidden=not questions.files_read),
    )
    maze = ui.columns(html.Div([picker, common.saved_picker(False, saved)]), html.Div(id="import-drawing"))
    return [
        dcc.Store("import-given", data=mapping.labels),
        ui.heading("Which maze is this?", f"{about}.")
        if is_plain
        else ui.heading("How should these files be read?", f"{about}, and that the guesses below are right."),
        ui.card(None, maze, ui.folded("Columns", columns) if is_plain else None),
        None if is_plain else ui.card(f"The first rows of {survey.file}", columns),
        html.Div(id="import-labels"),
        ui.card("How it will be read", html.Div(id="import-preview"), actions),
    ]


def _survey(upload_id: str) -> Survey:
    if (survey := workspace().uploads.questions(upload_id).survey) is None:
        raise NotFoundError("There is nothing at this address.")
    return survey


def _form(kind: Any) -> dict[str, Any]:
    """The form's values, as a callback's inputs or states."""
    labels = {"of": ALL, "role": ALL, "label": ALL}
    return {
        "upload": State("upload-id", "data"),
        "maze": kind("import-maze", "value"),
        "roles": kind({"column": ALL}, "value"),
        "labels": kind(labels, "value"),
        "label_ids": State(labels, "id"),
        "unit": kind("import-unit", "value"),
        "by_rule": kind("import-by-rule", "value"),
        "pattern": kind("import-pattern", "value"),
    }


def _mapping(form: dict[str, Any]) -> Mapping:
    return table_form.mapping_from(_survey(form["upload"]), workspace().mazes.get(form["maze"]), form)


@callback(
    Output("import-unit-field", "hidden"),
    Output("import-by-rule-field", "hidden"),
    Output("import-pattern-field", "hidden"),
    Input({"column": ALL}, "value"),
)
def hide_what_columns_say(roles: list[str]) -> tuple[bool, bool, bool]:
    return not set(roles) & set(TIMES), "reward" in roles, {"subject", "session"} <= set(roles)


@callback(
    Output("import-labels", "children"),
    inputs={"form": _form(State) | {"maze": Input("import-maze", "value"), "roles": Input({"column": ALL}, "value")}},
    state={"given": State("import-given", "data")},
)
@explained
def show_labels(form: dict[str, Any], given: dict[str, dict[str, str]]) -> View:
    survey = _survey(form["upload"])
    chosen = table_form.chosen_by(given) | table_form.chosen_in(survey, form["label_ids"], form["labels"])
    return table_form.labels_form(survey, form["roles"], workspace().mazes.get(form["maze"]), chosen)


@callback(
    Output("import-names", "children"),
    Input("import-pattern", "value"),
    Input({"column": ALL}, "value"),
    State("upload-id", "data"),
)
def show_names(pattern: str | None, roles: list[str], upload_id: str) -> View:
    lines, words = [], {"subject": "animal", "session": "session"}
    try:
        for name in _survey(upload_id).names:
            named = {"subject": name.rpartition("/")[2], "session": "1"}
            named |= named_by(check_pattern(pattern or "{subject}"), name)
            said = [f"{word} {named[role]}" for role, word in words.items() if role not in roles]
            lines.append(f"{name} → {', '.join(said)}")
    except InputError as error:
        return common.still_to_do(error)
    return html.Div(ui.bullets(common.first_of(lines)), className="hint")


@callback(Output("import-preview", "children"), inputs={"form": _form(Input)})
def preview(form: dict[str, Any]) -> View:
    common.forget_problem()
    try:
        survey, mapping = _survey(form["upload"]), _mapping(form)
    except InputError as error:
        return common.still_to_do(error)
    part = survey.file if survey.is_whole else f"the first {len(survey.rows):,} rows of {survey.file}"
    try:
        return _understood(part, records_in(survey.table(), mapping.maze, mapping))
    except InputError as error:
        return common.still_to_do(error, f"Problems in {part}")


def _understood(part: str, records: list[Record]) -> View:
    first = records[0]
    sessions, paths = (sum(len(getattr(each, field)) for each in records) for field in ("sessions", "path"))
    said = f"In {part}: {counted(len(records), 'animal')}, {counted(sessions, 'session')}, {counted(paths, 'path')}."
    if BY_RULE not in first.notes and not is_labyrinth(first.maze):
        said += f" {agreement(first):.0%} of {first.subject}'s rewards follow this maze's rule."
    return [html.P(said), *map(ui.hint, first.notes), first_paths(first)]


@callback(
    Output("import-problem", "children", allow_duplicate=True),
    inputs=[Input("import-read", "n_clicks"), _form(State)],
    running=[(Output("import-read", "disabled"), True, False)],
    prevent_initial_call=True,
)
@refusable("The files were not read")
def read(_: int, form: dict[str, Any]) -> None:
    common.go_on(form["upload"], Answers(mapping=_mapping(form)))


@callback(
    Output("import-problem", "children", allow_duplicate=True),
    inputs=[Input("import-save", "n_clicks"), _form(State)],
    prevent_initial_call=True,
)
@refusable("The mapping is not complete")
def save(_: int, form: dict[str, Any]) -> None:
    common.offer_mapping(_mapping(form))


@callback(
    Output("import-problem", "children", allow_duplicate=True),
    Input("import-skip", "n_clicks"),
    State("upload-id", "data"),
    prevent_initial_call=True,
)
@refusable("The other files were not read")
def skip(_: int, upload_id: str) -> None:
    common.go_on(upload_id, Answers())
