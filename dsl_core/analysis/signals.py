"""The model's inner quantities at each choice, with their times, for regression against neural recordings."""

from collections.abc import Iterator

import numpy as np

from dsl_core.analysis.fitting import Fitter
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.learning.carry_over import follow
from dsl_core.records.record import OTHER, Record

COLUMNS = (
    "subject", "session", "block", "path_number", "start_s", "end_s", "structure", "structure_probability",
    "choice", "reward", "value", "probability", "prediction_error",
)  # fmt: skip


def signals(record: Record, settings: Settings, result: Result) -> list[tuple[object, ...]]:
    """A table, header first, with a row for each choice under the leading fit's most probable timeline.

    Values and probabilities are as they stood just before the choice. NaN marks what is not known or not defined.
    """
    fitter = Fitter(record, settings, "signals")
    rows = list(_rows(fitter, result))
    width = max(len(row) - len(COLUMNS) for row in rows) // 3
    offered = [f"option{number}{part}" for number in range(1, width + 1) for part in ("", "_value", "_probability")]
    return [(*COLUMNS, *offered), *(row + ("",) * (len(COLUMNS) + 3 * width - len(row)) for row in rows)]


def _rows(fitter: Fitter, result: Result) -> Iterator[tuple[object, ...]]:
    record, fit = fitter.record, result.lead
    timeline = np.array([fitter.names.index(name) for name in fit.timeline])
    for unit, agent, seen in follow(record, fitter.agents(fitter.parameters_of(fit)), timeline, result.best):
        when = (record.block_sessions[unit], unit + 1) if record.closing else (record.sessions[unit], "")
        rows = np.arange(record.bounds[unit], record.bounds[unit + 1])
        paths = np.cumsum(seen.steps["ends_path"]) - seen.steps["ends_path"]
        for index, (step, row) in enumerate(
            zip(seen.steps, rows[record.path[rows] != OTHER][paths].tolist(), strict=True)
        ):
            names, option = agent.table.option_names[step["state"]], step["option"]
            began = (
                record.clock[row] + record.seconds[row, : agent.table.options[step["state"], option]["first_leg"]].sum()
            )
            values, chances = seen.values[index].round(6).tolist(), seen.chances[index].round(6).tolist()
            yield (
                record.subject, *when, row + 1, round(began, 6), round(began + step["seconds"], 6),
                fit.timeline[unit], max(fit.posterior[unit]),
                names[option], int(step["reward"]), values[option], chances[option], round(seen.errors[index], 6),
                *(cell for offered in zip(names, values, chances, strict=False) for cell in offered),
            )  # fmt: skip
