"""Find a dataset or a result again; import a project; the bin."""

from typing import Any

import dash
from dash import ALL, Input, Output, callback, dcc, html, set_props

from dsl_core.errors import InputError
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.callbacks import keep_in_address, pressed
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.workspace.library import Entry, empty_bin, entries, set_deleted

dash.register_page(__name__, path="/library", title="Library · DSL Dashboard")

SHOWN = 100
WARNING = "Remove everything in the bin for good? This cannot be undone."


def layout(search: str = "", **_: str) -> View:
    finder = controls.field(
        "Search names, notes, mazes and animals", dcc.Input(id="search", value=str(search), debounce=0.2)
    )
    emptying = dcc.ConfirmDialogProvider(html.Button("Empty the bin"), id="empty-bin", message=WARNING)
    return [
        ui.heading("Library", "Every dataset and result on this server."),
        ui.card(
            None,
            ui.columns(finder, controls.drop_zone("Import a project", "Drop a .dslproject file", "/library/import")),
            kind="compact",
        ),
        html.Div(id="library-problem"),
        ui.card(None, html.Div(id="library-list")),
        ui.card(
            "Bin",
            ui.hint("A dataset stays here for as long as a result needs it."),
            html.Div(id="library-bin"),
            emptying,
        ),
    ]


def _table(listed: list[Entry], action: str, nothing: str) -> View:
    rows = [
        (
            [dcc.Link(each.name, href=each.address), ui.hint(each.label.notes[:120]) if each.label.notes else None],
            [html.Span(each.about), ui.badge("Shared by link", "busy") if each.label.link else None],
            ui.when(each.created),
            html.Button(action, id={"entry": f"{each.item} {each.id}", "do": action}, className="small"),
        )
        for each in listed[:SHOWN]
    ]
    more = ui.hint(f"The newest {SHOWN} of {len(listed)}. Search to find the others.") if len(listed) > SHOWN else None
    return [ui.table(["Name", "What", "When", "Action"], rows), more] if rows else ui.hint(nothing)


@callback(
    Output("library-list", "children"),
    Output("library-bin", "children"),
    Input("search", "value"),
    Input("empty-bin", "submit_n_clicks"),
    Input({"entry": ALL, "do": ALL}, "n_clicks"),
)
def show(search: str | None, *_: Any) -> tuple[View, View]:
    try:
        if (button := pressed()) == "empty-bin":
            empty_bin(workspace())
        elif button:
            item, item_id = button["entry"].split()
            set_deleted(workspace(), item, item_id, button["do"] == "Delete")
    except InputError as error:
        set_props("library-problem", {"children": ui.problems("Nothing was changed", [str(error)])})
    found = entries(workspace(), search or "")
    kept, binned = [each for each in found if not each.label.deleted], [each for each in found if each.label.deleted]
    return _table(kept, "Delete", "Nothing matches."), _table(binned, "Undo", "The bin is empty.")


keep_in_address(search="search")
