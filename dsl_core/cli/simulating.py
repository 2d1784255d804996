"""The commands that simulate animals."""

import json
import sys
from argparse import Namespace

from dsl_core import api
from dsl_core.analysis import published
from dsl_core.analysis.simulation import example_scenarios
from dsl_core.analysis.studies import study_of
from dsl_core.cli import printing
from dsl_core.cli.options import given, parameters_in, read_inputs
from dsl_core.errors import InputError
from dsl_core.local_files import write_file
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.records.node_log import write_node_log
from dsl_core.records.path_table import write_path_table
from dsl_core.records.visit_log import write_visit_log

USUAL_PATHS = 100
DESCRIPTION = ("structures", "parameters", "sessions", "paths", "mixed_until", "must_learn", "carry_over")


def _simulated(options: Namespace) -> tuple[list[api.Record], str]:
    if options.maze and is_labyrinth(api.load_maze(options.maze)):
        sizes = {"mice": options.animals, "sessions": options.sessions, "steps": options.paths, "seed": options.seed}
        cohorts = {"cohorts": {"simulated": parameters_in(options)["parameters"]}} if options.parameters else {}
        sizes = {name: size for name, size in sizes.items() if size is not None}
        mice = api.Design.checked("", sizes | cohorts).records()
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
    if options.like and given(options, *DESCRIPTION):
        raise InputError("--like takes the animals' description from their fit. Leave out the other options for it.")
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
        sessions = options.sessions or len(published.SESSION_LENGTHS)
        fields["session_lengths"] = [options.paths or USUAL_PATHS] * sessions
    return [api.Scenario.checked(options.parameters or "", fields | given(options, "carry_over"))] if fields else []


def _study(options: Namespace, scenarios: list[api.Scenario], animals: int) -> api.Study:
    return study_of(scenarios, options.animals or animals, given(options, "seed", "timeline_only"))
