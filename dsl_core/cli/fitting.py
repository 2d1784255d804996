"""The commands that read files and print what they find."""

from argparse import Namespace

from dsl_core import api
from dsl_core.cli import printing
from dsl_core.cli.options import given, parameters_in, read_inputs
from dsl_core.errors import InputError, suggest
from dsl_core.local_files import read_bytes, write_file
from dsl_core.mazes.catalogue import write_maze
from dsl_core.names import tidy
from dsl_core.records.sheet import read_sheet, traits_of
from dsl_core.records.table import MAX_FILE_BYTES
from dsl_core.spreadsheets import csv_text


def run_describe(options: Namespace) -> None:
    behaviours = [api.describe(record) for record in read_inputs(options, *options.files)]
    print(printing.subjects_json(behaviours) if options.json else "\n\n".join(map(printing.behaviour, behaviours)))


def run_fit(options: Namespace) -> None:
    fields = given(options, *api.Settings.model_fields) | parameters_in(options)
    fields["search"] = given(options, *api.Search.model_fields)
    settings = api.Settings.checked(options.parameters or "", fields)
    records = read_inputs(options, *options.files)
    sheet = read_sheet(options.sheet, read_bytes(options.sheet, MAX_FILE_BYTES)) if options.sheet else None
    by = options.group_by and tidy(options.group_by)
    if by and by not in (columns := traits_of(records, sheet or {})):
        raise InputError(f"No column '{by}' describes these animals. {suggest(by, columns) if columns else ''}")
    with printing.progress("Fitting") as progress:
        results = api.fit_all(records, settings, options.workers, progress)
    cohort = api.compare_groups(records, results, by, sheet) if by or sheet else None
    if options.json:
        print(printing.subjects_json(results, cohort and cohort.comparisons))
    else:
        print(*map(printing.result, results), *([printing.groups(cohort)] if cohort else []), sep="\n\n")
    if options.choices:
        tables = [api.signals(record, settings, result) for record, result in zip(records, results, strict=True)]
        header = max((table[0] for table in tables), key=len)
        write_file(options.choices, csv_text([header, *(row for table in tables for row in table[1:])]).encode())


def run_list(options: Namespace) -> None:
    print(write_maze(api.load_maze(options.maze)) if options.maze else printing.catalogue())


def run_curiosity(options: Namespace) -> None:
    fields = given(options, *api.CuriositySettings.model_fields) | parameters_in(options)
    settings = api.CuriositySettings.checked(options.parameters or "", fields)
    records = read_inputs(options, *options.files)
    with printing.progress("Fitting") as progress:
        mice = api.fit_all_curiosity(records, settings, options.workers, progress)
    print(printing.subjects_json(mice) if options.json else printing.curiosity(mice))
