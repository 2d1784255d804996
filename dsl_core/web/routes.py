"""The addresses that are not pages: uploads, downloads and the health check."""

import json

from flask import Blueprint, Response, request

from dsl_core.errors import InputError
from dsl_core.records.table import MAX_FILE_BYTES, too_large
from dsl_core.web.context import workspace
from dsl_core.workspace.files import NotFoundError

routes = Blueprint("routes", __name__)
TEMPLATE = """\
subject,session,start,path,reward,duration_s,leg1_s,leg2_s
my-rat,1,LF,shortcut,0,2.3,2.3,
my-rat,1,RF,good,1,5.1,2.6,2.5
my-rat,1,LF,loop,0,6.0,3.1,2.9
my-rat,1,LF,other,0,9.4,,
my-rat,1,RF,v,0,4.8,2.2,2.6
my-rat,2,LF,good,1,4.2,2.0,2.2
my-rat,2,RF,inverse,0,5.5,3.0,2.5
my-rat,2,LF,inverted_loop,0,5.9,2.8,3.1
"""


def download(content: str | bytes, name: str, kind: str) -> Response:
    return Response(content, mimetype=kind, headers={"Content-Disposition": f"attachment; filename={name}"})


@routes.errorhandler(InputError)
def explain(error: InputError) -> tuple[dict[str, list[str]], int]:
    return {"problems": str(error).splitlines()}, 404 if isinstance(error, NotFoundError) else 400


@routes.get("/health")
def health() -> dict[str, str]:
    workspace().queue.latest(1)
    return {"status": "ok"}


@routes.get("/template.csv")
def template() -> Response:
    return download(TEMPLATE, "path-table-template.csv", "text/csv")


@routes.post("/upload")
def upload() -> dict[str, str | list[str]]:
    """Files come here, not through a callback, which would hold each in memory several times over."""
    files = ((each.filename or "file", each.read(MAX_FILE_BYTES + 1)) for each in request.files.getlist("files"))
    unsent = [too_large(name) for name in request.form.getlist("too_large")]
    try:
        return {"next": f"/dataset/{workspace().datasets.add_files(files, request.form.get('to') or None, unsent).id}"}
    except InputError as error:
        return {"problems": str(error).splitlines()}
    except OSError as error:
        return {"problems": [f"The files could not be stored: {error.strerror}."]}


@routes.get("/result/<job_id>/result.json")
def result(job_id: str) -> Response:
    fit = workspace().fit_request(job_id)
    results = (workspace().result(job_id, animal) for animal in range(fit.animals))
    content = {"settings": fit.settings.model_dump(), "subjects": [each.model_dump() for each in results if each]}
    return download(json.dumps(content), f"result-{job_id}.json", "application/json")
