"""The addresses that are not pages: downloads, sheets and the health check."""

import json
from collections.abc import Callable
from functools import wraps

from flask import Blueprint, Response, request
from werkzeug.utils import secure_filename

from dsl_core.analysis.signals import signals
from dsl_core.errors import InputError
from dsl_core.mazes.catalogue import write_maze
from dsl_core.records.sheet import read_sheet
from dsl_core.records.table import MAX_FILE_BYTES
from dsl_core.spreadsheets import csv_text
from dsl_core.web.context import workspace
from dsl_core.workspace.files import NotFoundError
from dsl_core.workspace.shelves import SavedSheet

routes = Blueprint("routes", __name__)


def download(content: str | bytes, name: str, kind: str) -> Response:
    return Response(content, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})


@routes.app_errorhandler(InputError)
def explain(error: InputError) -> tuple[dict[str, list[str]], int]:
    return {"problems": str(error).splitlines()}, 404 if isinstance(error, NotFoundError) else 400


@routes.get("/health")
def health() -> dict[str, str]:
    workspace().queue.latest(1)
    return {"status": "ok"}


def receiving(receive: Callable[..., str]) -> Callable[..., dict[str, str | list[str]]]:
    """Answer a drop zone with the address to go on to, or with the problems to show."""

    @wraps(receive)
    def answer(**named: str) -> dict[str, str | list[str]]:
        try:
            return {"next": receive(**named)}
        except InputError as error:
            return {"problems": str(error).splitlines()}
        except OSError as error:
            return {"problems": [f"The files could not be stored: {error.strerror}."]}

    return answer


@routes.post("/groups/<job_id>/sheet")
@receiving
def sheet(job_id: str) -> str:
    if len(files := request.files.getlist("files")) != 1:
        raise InputError("Drop one sheet, with a row for each animal.")
    read = read_sheet(files[0].filename or "sheet", files[0].read(MAX_FILE_BYTES + 1))
    return f"/groups/{job_id}?sheet={workspace().sheets.add(SavedSheet(read))}"


@routes.get("/mazes/<maze_id>/maze.toml")
def maze_file(maze_id: str) -> Response:
    return download(write_maze(workspace().mazes.get(maze_id)), f"{maze_id}.toml", "application/toml")


@routes.get("/result/<job_id>/choices-<int:number>.csv")
def choices(job_id: str, number: int) -> Response:
    if not (fitted := workspace().result(job_id, number - 1, ())):
        raise NotFoundError("That animal has not been fitted.")
    table = signals(workspace().record(job_id, number - 1), workspace().fit_request(job_id).settings, fitted)
    return download(
        csv_text(table).encode("utf-8-sig"), f"{secure_filename(fitted.subject) or number}-choices.csv", "text/csv"
    )


@routes.get("/result/<job_id>/result.json")
def result(job_id: str) -> Response:
    fit = workspace().animals_request(job_id)
    results = (fit.result(workspace(), job_id, animal) for animal in range(fit.animals))
    content = {"settings": fit.settings.model_dump(), "subjects": [each.model_dump() for each in results if each]}
    return download(json.dumps(content), f"result-{job_id}.json", "application/json")
