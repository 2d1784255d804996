"""The Python API. The dashboard and the command line call these same functions."""

from dsl_core.analysis.batch import fit_all, fit_all_curiosity, recover
from dsl_core.analysis.behaviour import Behaviour, describe
from dsl_core.analysis.checks import fit
from dsl_core.analysis.cohort import Cohort, compare_groups
from dsl_core.analysis.curiosity.fitting import fit_curiosity
from dsl_core.analysis.curiosity.results import Curiosity
from dsl_core.analysis.curiosity.settings import CuriositySettings, Weights
from dsl_core.analysis.curiosity.simulation import Design
from dsl_core.analysis.recovery import Recovery
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.signals import signals
from dsl_core.analysis.simulation import Scenario, simulate
from dsl_core.analysis.studies import Study, paper_scenarios, scenarios_like
from dsl_core.errors import InputError
from dsl_core.inference.model import Search
from dsl_core.mazes.catalogue import load_maze
from dsl_core.mazes.maze import Maze
from dsl_core.records.files import read
from dsl_core.records.record import Record
from dsl_core.wording.story import summary

__all__ = [
    "Behaviour",
    "Cohort",
    "Curiosity",
    "CuriositySettings",
    "Design",
    "InputError",
    "Maze",
    "Record",
    "Recovery",
    "Result",
    "Scenario",
    "Search",
    "Settings",
    "Study",
    "Weights",
    "compare_groups",
    "describe",
    "fit",
    "fit_all",
    "fit_all_curiosity",
    "fit_curiosity",
    "load_maze",
    "paper_scenarios",
    "read",
    "recover",
    "scenarios_like",
    "signals",
    "simulate",
    "summary",
]
