"""The command that writes a report."""

import sys
from argparse import Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

from dsl_core import api
from dsl_core.cli.jobs import see_through
from dsl_core.cli.options import given, read_inputs
from dsl_core.errors import InputError
from dsl_core.local_files import read_bytes, write_file
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.names import tidy
from dsl_core.spreadsheets import workbook
from dsl_core.web.report import report_of, tables_of
from dsl_core.workspace.datasets import name_for
from dsl_core.workspace.files import new_id
from dsl_core.workspace.projects import MAX_UNPACKED_BYTES, SUFFIX, export_project, import_project
from dsl_core.workspace.workspace import Workspace


def run_report(options: Namespace) -> None:
    if bool(options.job) == bool(options.files):
        raise InputError("Give data files, a project file, or --job with the id from a result's address.")
    with TemporaryDirectory() as scratch:
        workspace = Workspace(options.data_dir if options.job else Path(scratch))
        job_id = options.job or _from_files(workspace, options)
        by = options.group_by and tidy(options.group_by)
        write_file(options.output, report_of(workspace, job_id, by).encode())
        if options.tables:
            write_file(options.tables, workbook(tables_of(workspace, job_id, by)))
        if options.project:
            write_file(options.project, export_project(workspace, job_id))
    print(f"Wrote {options.output}", file=sys.stderr)


def _from_files(workspace: Workspace, options: Namespace) -> str:
    first = options.files[0]
    if first.lower().endswith(SUFFIX):
        return import_project(workspace, first, read_bytes(first, MAX_UNPACKED_BYTES))
    records = read_inputs(options, *options.files)
    kind = api.CuriositySettings if is_labyrinth(records[0].maze) else api.Settings
    name = name_for(records, options.files)
    dataset = workspace.datasets.add(new_id(), name, records, [name] * len(records))
    job_id = workspace.start_fit(dataset.id, kind.checked("", given(options, "seed")))
    see_through(workspace, job_id, options, "Fitting")
    return job_id
