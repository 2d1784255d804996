"""The addresses by which a result travels: report, tables, project file and read-only link."""

from functools import lru_cache

from flask import Blueprint, Response, request
from markupsafe import escape
from werkzeug.utils import secure_filename

from dsl_core.errors import InputError
from dsl_core.spreadsheets import csv_text, workbook
from dsl_core.web.context import workspace
from dsl_core.web.report import report_of, tables_of
from dsl_core.web.routes import download, receiving
from dsl_core.workspace.files import NotFoundError
from dsl_core.workspace.labels import Label
from dsl_core.workspace.projects import MAX_UNPACKED_BYTES, SUFFIX, export_project, import_project
from dsl_core.workspace.workspace import Workspace

routes = Blueprint("sharing", __name__)


def _grouping() -> tuple[str | None, str | None]:
    return request.args.get("by"), request.args.get("sheet")


def _named(job_id: str, ending: str) -> str:
    return f"{secure_filename(workspace().title_of(job_id))[:60] or job_id}{ending}"


@routes.get("/result/<job_id>/report.html")
def report(job_id: str) -> Response:
    return download(report_of(workspace(), job_id, *_grouping()), _named(job_id, "-report.html"), "text/html")


@routes.get("/result/<job_id>/tables.xlsx")
def excel(job_id: str) -> Response:
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
    return download(workbook(tables_of(workspace(), job_id, *_grouping())), _named(job_id, "-tables.xlsx"), kind)


@routes.get("/result/<job_id>/tables/<name>.csv")
def table(job_id: str, name: str) -> Response:
    if (found := tables_of(workspace(), job_id, *_grouping()).get(name)) is None:
        raise NotFoundError("This result has no such table.")
    return download(csv_text(found).encode("utf-8-sig"), _named(job_id, f"-{name}.csv"), "text/csv")


@routes.get("/result/<job_id>/project")
def project(job_id: str) -> Response:
    return download(export_project(workspace(), job_id), _named(job_id, SUFFIX), "application/zip")


@routes.post("/library/import")
@receiving
def receive_project() -> str:
    if len(files := request.files.getlist("files")) != 1:
        raise InputError("Drop one project file at a time.")
    job_id = import_project(workspace(), files[0].filename or "The file", files[0].read(MAX_UNPACKED_BYTES))
    return f"/{workspace().request(job_id).page}/{job_id}"


@routes.get("/shared/<link>")
def shared(link: str) -> Response:
    """Open without signing in. It is the report itself, so it has no way to ask the server for anything else."""
    try:
        job_id = workspace().labels.shared_by(link)
        page = _shared_report(
            workspace(), job_id, workspace().queue.get(job_id).states, workspace().labels.get("result", job_id)
        )
    except InputError as error:
        return Response(f"<!doctype html><title>Not found</title><p>{escape(error)}", 404)
    return Response(page, headers={"Cache-Control": "no-store"})


@lru_cache(maxsize=4)
def _shared_report(space: Workspace, job_id: str, states: str, label: Label) -> str:
    return report_of(space, job_id)
