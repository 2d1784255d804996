"""How a lab's files are read: what a user confirms once, saves, and reuses."""

from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from dsl_core.errors import InputError
from dsl_core.local_files import MAX_JSON_BYTES, parse_json, read_bytes
from dsl_core.mazes.maze import Maze, Name
from dsl_core.records.naming import check_pattern
from dsl_core.records.vocabulary import OURS, TIMES, Role, Unit
from dsl_core.values import Value

LEAVE_OUT = "(leave out)"  # in place of one of our labels: the row is not a trial
Coordinate = Annotated[float, Field(ge=-1e9, le=1e9)]
Outline = Annotated[tuple[tuple[Coordinate, Coordinate], ...], Field(min_length=3, max_length=500)]


class Tracking(Value):
    """How a track becomes visits."""

    point: str | None = None  # the body part to follow
    zones: dict[Name, Outline] = {}  # a place: its outline, in the file's coordinates
    flags: dict[str, Name] = {}  # one of the file's zone columns: its place
    reward: str | None = None  # the column that marks rewards; without one, the maze's rule pays
    frame_rate: float | None = Field(default=None, ge=0.5, le=2000)  # for files that count frames
    least_confidence: float = Field(default=0.6, ge=0, le=1)
    shortest_visit: float = Field(default=0.1, ge=0, le=60)  # seconds


class Mapping(Value):
    columns: dict[str, Role] = {}  # a column that is not listed is read by its own name
    headerless: int | None = Field(default=None, ge=1)  # for files without a header, how many columns they have
    labels: dict[Role, dict[str, str]] = {}  # for a column's role, the file's label: ours
    time_unit: Unit | None = None
    file_name: Annotated[str, Field(max_length=100), AfterValidator(check_pattern)] = "{subject}"
    reward_by_rule: bool = False
    tracking: Tracking | None = None
    maze: Maze | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        roles = list(self.columns.values())
        for role in OURS:
            if len(named := [f"'{name}'" for name, each in self.columns.items() if each == role]) > 1:
                raise InputError(f"{' and '.join(named)} are set to the same thing. Keep one of them.")
        if self.time_unit is None and set(roles) & set(TIMES):
            raise InputError("say which unit the times are in: seconds, milliseconds or minutes.")
        if self.reward_by_rule and "reward" in roles:
            raise InputError("rewards come from a column or from the maze's rule, not from both.")
        return self


def parse_mapping(file: str, content: bytes) -> Mapping:
    return Mapping.checked(file, parse_json(file, content))


def load_mapping(file: str | Path) -> Mapping:
    return parse_mapping(str(file), read_bytes(file, MAX_JSON_BYTES))


def write_mapping(mapping: Mapping) -> str:
    return mapping.model_dump_json(indent=2, exclude_defaults=True) + "\n"
