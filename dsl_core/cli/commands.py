"""What each command does."""

import json
import sys
from argparse import Namespace

from dsl_core import api
from dsl_core.analysis import published
from dsl_core.analysis.recovery import study_of
from dsl_core.analysis.simulation import example_scenarios
from dsl_core.cli import curiosity, printing
from dsl_core.cli.inputs import read_inputs
from dsl_core.cli.options import given, parameters_in, write_file
from dsl_core.errors import InputError, suggest
from dsl_core.mazes.catalogue import write_maze
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.names import tidy
from dsl_core.records.files import read_bytes
from dsl_core.records.node_log import write_node_log
from dsl_core.records.path_table import write_path_table
from dsl_core.records.sheet import read_sheet, traits_of
from dsl_core.records.visit_log import write_visit_log
from dsl_core.spreadsheets import csv_text

USUAL_PATHS = 100


def run_serve(options: Namespace) -> None:
    from dsl_core.web.guards import Access
    from dsl_core.web.server import serve_forever

    access = Access(options.host, tuple(options.allow_host), is_demo=options.demo)
    serve_forever(access, options.port, options.data_dir, options.workers, options.scheduler)


def run_describe(options: Namespace) -> None:
    behaviours = [api.describe(record) for record in read_inputs(options, *options.files)]
    print(printing.subjects_json(behaviours) if options.json else "\n\n".join(map(printing.behaviour, behaviours)))


def run_fit(options: Namespace) -> None:
    fields = given(
        options,
        "seed",
        "carry_over",
        "reward_size",
        "timeline_only",
        "structures",
        "prior",
        "block_episodes",
        "fit_reward_size",
    ) | parameters_in(options)
    search = given(options, "particles", "look_ahead", "starts", "extra_moves")
    settings = api.Settings.checked(options.parameters or "", fields | {"search": search})
    records = read_inputs(options, *options.files)
    sheet = read_sheet(options.sheet, read_bytes(options.sheet)) if options.sheet else None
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


run_curiosity = curiosity.run


def run_list(options: Namespace) -> None:
    print(write_maze(api.load_maze(options.maze)) if options.maze else printing.catalogue())


def run_report(options: Namespace) -> None:
    from dsl_core.cli.jobs import report

    report(options)


def _simulated(options: Namespace) -> tuple[list[api.Record], str]:
    if options.maze and is_labyrinth(api.load_maze(options.maze)):
        sizes = {"mice": options.animals, "sessions": options.sessions, "steps": options.paths, "seed": options.seed}
        cohorts = {"cohorts": {"simulated": parameters_in(options)["parameters"]}} if options.parameters else {}
        mice = api.Design.checked(
            "", {name: size for name, size in sizes.items() if size is not None} | cohorts
        ).records()
        return mice, write_node_log(mice)
    scenarios = _described(options) or [
        each.model_copy(update=given(options, "carry_over")) for each in example_scenarios()
    ]
    records = _study(options, scenarios, 1).records()
    has_paths = records[0].maze == api.load_maze("t-maze") and not options.visits
    return records, write_path_table(records) if has_paths else write_visit_log(records)


def run_simulate(options: Namespace) -> None:
    records, table = _simulated(options)
    if options.output:
        write_file(options.output, table.encode())
    if options.json:
        subjects = [api.describe(each).model_dump() | {"true_timeline": each.true_timeline} for each in records]
        print(json.dumps({"simulated": True, "subjects": subjects}))
    elif options.output:
        print(printing.simulated(records))
    else:
        sys.stdout.write(table)


def run_recover(options: Namespace) -> None:
    """A queued job, so that the dashboard can draw it and an interrupted study can be resumed there."""
    from dsl_core.cli.jobs import see_through
    from dsl_core.workspace.workspace import Workspace

    title, scenarios = _to_recover(options)
    study, workspace = _study(options, scenarios, 10), Workspace(options.data_dir)
    job_id = workspace.start_recovery(title, study)
    see_through(workspace, job_id, options, "Simulating and fitting")
    recovery = workspace.recovery(job_id)
    print(json.dumps({"job": job_id} | recovery.model_dump()) if options.json else printing.recovery(recovery))
    print(f"To see its figures, start `dsl serve` on the same data folder and open /recovery/{job_id}", file=sys.stderr)


def _to_recover(options: Namespace) -> tuple[str, list[api.Scenario]]:
    described = _described(options)
    if options.like and given(
        options, "structures", "parameters", "sessions", "paths", "mixed_until", "must_learn", "carry_over"
    ):
        raise InputError(
            "--like takes the description of the animals from their fit. Leave out the other options for it."
        )
    if options.like:
        settings = api.Settings.checked("", given(options, "seed") | {"timeline_only": True})
        records = read_inputs(options, options.like)
        fitted = zip(records, api.fit_all(records, settings, options.workers), strict=True)
        title = f"Animals like {records[0].subject}" + " and others" * (len(records) > 1)
        return title, [each for record, result in fitted for each in api.scenarios_like(record, result, settings)]
    if described:
        return described[0].case, described
    return "The paper's study", list(api.paper_scenarios(options.carry_over or "separate", not options.unfiltered))


def _described(options: Namespace) -> list[api.Scenario]:
    fields = given(options, "structures", "mixed_until", "must_learn") | parameters_in(options)
    if options.maze:
        fields["maze"] = api.load_maze(options.maze)
    if options.sessions or options.paths:
        fields["session_lengths"] = [options.paths or USUAL_PATHS] * (
            options.sessions or len(published.SESSION_LENGTHS)
        )
    return [api.Scenario.checked(options.parameters or "", fields | given(options, "carry_over"))] if fields else []


def _study(options: Namespace, scenarios: list[api.Scenario], animals: int) -> api.Study:
    return study_of(scenarios, options.animals or animals, given(options, "seed", "timeline_only"))
