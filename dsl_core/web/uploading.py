"""The addresses that take data files, and the templates for them."""

from flask import Blueprint, Response, request

from dsl_core.errors import InputError
from dsl_core.records.mapping import write_mapping
from dsl_core.records.table import too_large
from dsl_core.web.context import workspace
from dsl_core.web.routes import download, receiving
from dsl_core.workspace.kinds.read import ReadRequest
from dsl_core.workspace.reading import read_upload

routes = Blueprint("uploading", __name__)
MOST_BYTES_AT_ONCE = 20_000_000
MOST_FILES_AT_ONCE = 100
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
VISIT_LOG_TEMPLATE = """\
subject,group,session,place,reward,time_s
my-rat,control,1,centre,0,0
my-rat,control,1,left,1,8.2
my-rat,control,1,right,0,19.5
my-rat,control,1,centre,1,27.1
my-rat,control,2,centre,0,0
my-rat,control,2,right,1,6.4
"""


@routes.get("/template.csv")
def template() -> Response:
    return download(TEMPLATE, "path-table-template.csv", "text/csv")


@routes.get("/visit-log.csv")
def visit_log_template() -> Response:
    return download(VISIT_LOG_TEMPLATE, "visit-log-template.csv", "text/csv")


@routes.post("/upload")
@routes.post("/dataset/<to>/upload")
@receiving
def upload(to: str | None = None) -> str:
    """Files come here, not through a callback, which would hold each in memory several times over."""
    files = ((each.filename or "file", each.stream) for each in request.files.getlist("files"))
    arrived = workspace().uploads.add(files, to, map(too_large, request.form.getlist("too_large")))
    try:
        return start_reading(ReadRequest.of(arrived))
    except InputError:
        workspace().uploads.remove(arrived)
        raise


@routes.get("/mappings/<mapping_id>.json")
def mapping_file(mapping_id: str) -> Response:
    saved = workspace().mappings.get(mapping_id)
    return download(write_mapping(saved.mapping), "mapping.json", "application/json")


def start_reading(reading: ReadRequest) -> str:
    """Read a small upload now, and a large one as a job. Returns the address to go on to."""
    upload = workspace().uploads.get(reading.upload)
    if workspace().uploads.weight(upload) > MOST_BYTES_AT_ONCE or len(upload.names) > MOST_FILES_AT_ONCE:
        return f"/{reading.page}/{workspace().submit(reading)}"
    return read_upload(workspace(), reading.upload, reading.answers)
