"""Which animals a study simulates, and how they are fitted."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from dsl_core.analysis import published
from dsl_core.analysis.behaviour import per_session
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.simulation import Scenario, simulate
from dsl_core.errors import InputError
from dsl_core.learning.carry_over import CarryOverName
from dsl_core.learning.structures import PAPER_STRUCTURES
from dsl_core.records.record import OTHER, Record
from dsl_core.records.table import MAX_ROWS
from dsl_core.values import Value

MAX_STUDY_ANIMALS = 2_000


class Study(Value):
    scenarios: tuple[Scenario, ...] = Field(min_length=1)
    animals: int = Field(default=10, ge=1)  # for each scenario
    settings: Settings = Settings()  # of the fits; `timeline_only` leaves out the test for a switch

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if self.size > MAX_STUDY_ANIMALS:
            raise InputError(f"a study can have at most {MAX_STUDY_ANIMALS:,} animals; this one has {self.size:,}.")
        for name in {name for each in self.scenarios for name in each.structures} - set(self.settings.structures):
            raise InputError(f"{name} is simulated, so it must be among the structures that are fitted.")
        return self

    @property
    def size(self) -> int:
        return len(self.scenarios) * self.animals

    def scenario_of(self, animal: int) -> Scenario:
        """Scenarios take turns, so that a study in progress is balanced."""
        return self.scenarios[animal % len(self.scenarios)]

    def records(self) -> list[Record]:
        if sum(sum(each.session_lengths) for each in self.scenarios) * self.animals > MAX_ROWS:
            raise InputError(f"At most {MAX_ROWS:,} simulated paths can be kept. Ask for fewer animals.")
        return [simulate(self.scenario_of(animal), self.settings.seed, animal) for animal in range(self.size)]


def study_of(scenarios: Sequence[Scenario], animals: object, settings: dict[str, object]) -> Study:
    """Unless the settings name the structures to fit, they are the paper's four and any others that are simulated."""
    structures = dict.fromkeys([*PAPER_STRUCTURES, *(name for each in scenarios for name in each.structures)])
    return Study.checked(
        "", {"scenarios": scenarios, "animals": animals, "settings": {"structures": list(structures)} | settings}
    )


def paper_scenarios(carry_over: CarryOverName = "separate", must_learn: bool = True) -> tuple[Scenario, ...]:
    """Table A.3: six cases at each of five sets of parameters."""
    return tuple(
        Scenario(structures=tuple(case), parameters=parameters, carry_over=carry_over, must_learn=must_learn)
        for case in published.RECOVERY
        for parameters in published.PARAMETERS.values()
    )


def scenarios_like(record: Record, result: Result, settings: Settings) -> tuple[Scenario, ...]:
    """Animals like a fitted one, with its session lengths: on its timeline, and without any switch in that."""
    if result.unit != "session":
        raise InputError("Animals can be simulated like a fit of whole sessions only. Fit again without blocks.")
    lead = result.lead
    lengths = per_session(record, record.path != OTHER).clip(1).astype(int).tolist()
    timelines = dict.fromkeys([tuple(lead.timeline), (lead.timeline[-1],) * len(lengths)])
    return tuple(
        Scenario(
            structures=tuple(dict.fromkeys(timeline)),
            maze=record.maze,
            parameters=lead.estimates,
            session_lengths=tuple(lengths),
            timeline=timeline,
            carry_over=result.best,
            leg_seconds=float(np.median(record.seconds[record.seconds > 0]).clip(0.1, 60)),
            reward_size=settings.reward_size,
        )
        for timeline in timelines
    )
