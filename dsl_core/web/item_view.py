"""The top of a dataset's or a result's page: its name and notes, and the ways to share or delete it."""

from typing import Any
from urllib.parse import urlsplit

from dash import Input, Output, State, callback, ctx, dcc, html, set_props
from flask import request as web_request

from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.callbacks import go_to, refusable
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.web.guards import is_loopback
from dsl_core.workspace.labels import Item
from dsl_core.workspace.library import set_deleted

SHARED_LINK = "It shows this result's report, and nothing else, to anyone who can reach this server."
LOCAL_LINK = "A link made here works on this computer only. To reach a colleague, send the downloaded report."
TABLES = {
    "fit": ("animals", "timelines", "parameters", "behaviour"),
    "curiosity": ("animals", "models"),
    "recovery": ("confusion", "errors"),
}


def heading(item: Item, item_id: str, title: str, about: str, *actions: View, simulated: bool = False) -> View:
    label = workspace().labels.get(item, item_id)
    editor = ui.folded(
        "Name and notes",
        controls.field("Name", dcc.Input(id="item-name", value=label.name or title)),
        controls.field("Notes", dcc.Textarea(id="item-notes", value=label.notes)),
        ui.actions(html.Button("Save", id="item-save", className="primary"), html.Button("Delete", id="item-delete")),
    )
    return html.Div(
        [
            dcc.Store("item", data=[item, item_id]),
            ui.heading(html.Span(label.name or title, id="item-title"), about, *actions, simulated=simulated),
            html.P(label.notes, id="item-shown-notes", className="notes"),
            html.Div(
                ["This is in the bin. ", html.Button("Undo", id="item-undo")],
                id="item-binned",
                className="notice caution",
                hidden=not label.deleted,
            ),
            html.Div([editor, *([_sharing(item_id, label.link)] if item == "result" else [])], className="drawers"),
            html.Div(id="item-problem"),
        ]
    )


def _sharing(job_id: str, link: str) -> View:
    kind = workspace().request(job_id).kind
    files = {"All, for Excel": "tables.xlsx"} | {
        f"{name.capitalize()}, CSV": f"tables/{name}.csv" for name in TABLES[kind]
    }
    if kind != "recovery":
        files["Everything, JSON"] = "result.json"
    project = ui.download_button("Download the project file", f"/result/{job_id}/project")
    return ui.folded(
        "Share and download",
        html.H3("Tables"),
        ui.actions(*(ui.download_button(text, f"/result/{job_id}/{name}") for text, name in files.items())),
        html.H3("Project file"),
        ui.hint(
            "Data, maze, settings, seed and results, to import elsewhere. Running it again gives the same numbers."
        ),
        ui.actions(project, html.Button("Run again", id="item-rerun")),
        html.H3("Read-only link"),
        ui.hint(LOCAL_LINK if is_loopback(urlsplit(web_request.host_url).hostname or "") else SHARED_LINK),
        html.P(_link(link), id="item-link"),
        ui.actions(html.Button("Make a new link", id="item-share"), html.Button("Withdraw the link", id="item-revoke")),
        html.Div(id="share-problem"),
    )


def _link(link: str) -> View:
    return html.A(f"{web_request.host_url}shared/{link}", href=f"/shared/{link}") if link else "There is no link."


def report_button(job_id: str, query: str = "") -> View:
    return ui.download_button("Download report", f"/result/{job_id}/report.html{query}", "primary")


@callback(
    Output("item-problem", "children"),
    *(Input(f"item-{action}", "n_clicks") for action in ("save", "delete", "undo")),
    State("item", "data"),
    State("item-name", "value"),
    State("item-notes", "value"),
    prevent_initial_call=True,
)
@refusable("Nothing was changed")
def edit(*given: Any) -> View:
    (item, item_id), name, notes = given[-3:]
    if ctx.triggered_id == "item-save":
        workspace().labels.change(item, item_id, name=(name or "").strip(), notes=notes or "")
        set_props("item-shown-notes", {"children": notes})
        set_props("item-title", {"children": name} if name else {})
        return html.P("Saved.", className="notice good", role="status")
    set_deleted(workspace(), item, item_id, ctx.triggered_id == "item-delete")
    set_props("item-binned", {"hidden": ctx.triggered_id != "item-delete"})
    return None


@callback(
    Output("share-problem", "children"),
    *(Input(f"item-{action}", "n_clicks") for action in ("share", "revoke", "rerun")),
    State("item", "data"),
    prevent_initial_call=True,
)
@refusable("Nothing was changed")
def share(*given: Any) -> None:
    space, job_id = workspace(), given[-1][1]
    if ctx.triggered_id == "item-rerun":
        go_to(f"/{space.request(job_id).page}/{space.rerun(job_id)}")
    elif ctx.triggered_id == "item-share":
        space.labels.share(job_id)
    else:
        space.labels.change("result", job_id, link="")
    set_props("item-link", {"children": _link(space.labels.get("result", job_id).link)})
