"""A record's first paths, so that a user can see that they were understood."""

from dsl_core.records.judging import outcome_names, outcomes_of
from dsl_core.records.record import OTHER, Record
from dsl_core.web import components as ui
from dsl_core.web.components import View

FIRST_PATHS = 6


def first_paths(record: Record) -> View:
    maze, outcomes, sessions = record.maze, outcomes_of(record), record.session_of_row
    rows = [
        (
            record.subject,
            record.sessions[sessions[row]],
            " → ".join((maze.sites[record.start[row]], "?") if path == OTHER else maze.paths[path].route),
            outcome_names(maze)[outcomes[row]],
            "yes" if record.reward[row] else "no",
            " + ".join(f"{seconds:.3g}" for seconds in record.seconds[row] if seconds),
        )
        for row, path in enumerate(record.path[:FIRST_PATHS])
    ]
    return ui.table(["Animal", "Session", "Route", "Path", "Rewarded", "Seconds"], rows)
