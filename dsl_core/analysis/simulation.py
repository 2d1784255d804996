"""Simulated animals, from a description of how they learn."""

from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from dsl_core.analysis import published
from dsl_core.analysis.behaviour import per_session
from dsl_core.analysis.settings import REWARD_SIZE, NamedParameters, filled_rows
from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError, suggest
from dsl_core.inference.model import REWARD, free_parameters
from dsl_core.learning.agent import Agent
from dsl_core.learning.carry_over import CarryOverName, RunawayError, simulate_record
from dsl_core.learning.structures import structure_named
from dsl_core.mazes.catalogue import builtin_maze
from dsl_core.mazes.maze import Maze
from dsl_core.records.record import NO_GOAL, OTHER, Record
from dsl_core.records.sessions import MAX_SESSIONS
from dsl_core.values import Value

SIMULATED = "These data are simulated."
MAX_PATHS = 200_000
TIME_SPREAD = 0.4  # of log leg times, as in the paper's rats
STAYS_EARLY = 0.7
MOST_DRAWS = 100
LEARNED_RATE, LEARNED_SESSIONS = 0.6, 6


class Scenario(Value):
    """One kind of simulated animal.

    With two structures, session 1 uses the first; sessions 2 to `mixed_until` use it with probability 0.7, else the
    second; later ones use the second. A `timeline`, with a structure for every session, overrides that.
    """

    maze: Maze = Field(default_factory=lambda: builtin_maze("t-maze"))
    structures: tuple[str, ...] = Field(default=("coaca-place", "drl-origin"), min_length=1)
    parameters: NamedParameters = {}  # a structure that is left out gets `usual_parameters`
    session_lengths: tuple[Annotated[int, Field(ge=1)], ...] = Field(
        default=published.SESSION_LENGTHS, min_length=1, max_length=MAX_SESSIONS
    )
    mixed_until: int = Field(default=7, ge=1)
    timeline: tuple[str, ...] | None = None
    carry_over: CarryOverName = "separate"
    preferences: dict[str, Annotated[float, Field(ge=-8, le=8)]] = {}
    leg_seconds: float = Field(default=2.0, ge=0.1, le=60)
    reward_size: float = Field(default=REWARD_SIZE, gt=0, le=100)
    must_learn: bool = False  # draw again, up to 100 times, until the last six sessions earn 60%

    @model_validator(mode="after")
    def _check(self) -> Self:
        self.rules()
        if self.timeline is None and len(self.structures) > 2:
            raise InputError("give one or two structures, or a timeline.")
        if self.timeline and (
            len(self.timeline) != len(self.session_lengths) or set(self.timeline) - set(self.structures)
        ):
            raise InputError("the timeline must give each session one of the structures.")
        if sum(self.session_lengths) > MAX_PATHS:
            raise InputError(f"a simulated animal can run at most {MAX_PATHS:,} paths.")
        for name in self.preferences.keys() - set(self.maze.preferences):
            raise InputError(f"the maze has no preference '{name}'. {suggest(name, self.maze.preferences)}")
        return self

    @property
    def case(self) -> str:
        return " → ".join(self.structures) if len(self.structures) > 1 else f"{self.structures[0]} alone"

    @property
    def values(self) -> NamedParameters:
        return {name: self.parameters.get(name) or usual_parameters(name) for name in self.structures}

    def rules(self) -> FloatArray:
        """A structure's own `reward_size`, as a fit may give, takes the place of the scenario's."""
        if len(self.values) < len(self.structures):
            raise InputError("the structures must differ.")
        for name in self.parameters.keys() - {"crp", "sticky"}:
            structure_named(name)
        structures = [structure_named(name) for name in self.structures]
        free = [free_parameters(each, REWARD.name in self.values[each.name]) for each in structures]
        return filled_rows(structures, free, self.values, self.reward_size)


def usual_parameters(structure: str) -> dict[str, float]:
    """Those published for the paper's rat1, or else the rule's typical ones."""
    typical = {each.name: each.typical for each in structure_named(structure).rule.parameters}
    return published.PARAMETERS["rat1"].get(structure, typical)


def simulate(scenario: Scenario, seed: int = 0, animal: int = 0, name: str | None = None) -> Record:
    """One simulated animal. The same scenario, seed and animal number give the same record."""
    rng = np.random.default_rng([seed, animal])
    record, failure = None, None
    for _ in range(MOST_DRAWS):
        try:
            record = _draw(scenario, name or f"simulated-{animal + 1}", rng)
        except RunawayError as error:
            failure = error
            if not scenario.must_learn:
                break
        if record and (not scenario.must_learn or has_learned(record)):
            break
    if record is None:
        raise failure or AssertionError
    return record


def has_learned(record: Record) -> bool:
    last = slice(-LEARNED_SESSIONS, None)
    return bool(per_session(record, record.reward)[last].sum() >= LEARNED_RATE * np.diff(record.bounds)[last].sum())


def _draw(scenario: Scenario, subject: str, rng: np.random.Generator) -> Record:
    maze, lengths = scenario.maze, scenario.session_lengths
    rows, numbers = sum(lengths), np.arange(1, len(lengths) + 1)
    if scenario.timeline:
        timeline = np.array([scenario.structures.index(name) for name in scenario.timeline])
    else:
        is_early = (numbers == 1) | ((numbers <= scenario.mixed_until) & (rng.random(len(lengths)) < STAYS_EARLY))
        timeline = np.where(is_early, 0, len(scenario.structures) - 1)
    seconds = (scenario.leg_seconds * rng.lognormal(0, TIME_SPREAD, (rows, maze.most_legs))).round(3)
    starts, bounds = rng.integers(len(maze.sites), size=rows), np.cumsum([0, *lengths])
    blank = (np.full(rows, OTHER), np.zeros(rows), seconds, np.full(rows, np.nan), np.full(rows, NO_GOAL))
    plan = Record(
        subject, maze, tuple(numbers.tolist()), bounds, starts, *blank, (SIMULATED,), {"simulated_as": scenario.case}
    )
    structures = [structure_named(name) for name in scenario.structures]
    preferences = np.array([scenario.preferences.get(name, 0.0) for name in maze.preferences])
    parameters = scenario.rules()
    agents = [Agent(maze, structure, row, preferences) for structure, row in zip(structures, parameters, strict=True)]
    record = simulate_record(plan, agents, timeline, scenario.carry_over, rng)
    elapsed = np.append(0, record.seconds.sum(axis=1).cumsum())
    return replace(record, clock=elapsed[:-1] - elapsed[bounds[record.session_of_row]])


def example_scenarios() -> list[Scenario]:
    """The built-in example, at the paper's five sets of parameters: three slow learners and two quick ones."""
    slow, quick = ("coaca-place", "drl-origin"), ("drl-origin",)
    cases = {"rat1": slow, "rat2": slow, "rat3": ("drl-place", "drl-origin"), "rat4": quick, "rat5": quick}
    return [
        Scenario(structures=case, parameters=published.PARAMETERS[rat], must_learn=True) for rat, case in cases.items()
    ]
