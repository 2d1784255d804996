"""One animal's positions through one recording."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from numpy.typing import NDArray

from dsl_core.records.vocabulary import Unit
from dsl_core.values import Value

MAX_FRAMES = 20_000_000
MAX_TRACKS = 2_000
CLOCK = "clock"


class About(Value):
    file: str
    name: str  # folders, stem and sheet, which may say the animal and the session
    source: str  # the program that wrote it
    individual: str = ""  # where the file follows several animals at once
    subject: str = ""  # where a column says so
    session: str = ""
    frames: int
    unit: Unit | Literal["frames"] | None  # of the clock; None if the file does not say
    points: tuple[str, ...]  # body parts, the likeliest to be the body's centre first
    flags: tuple[str, ...] = ()  # columns of 0 and 1, or counters
    is_y_down: bool = False  # as in a video's pixels

    @property
    def title(self) -> str:
        details = ", ".join(filter(None, (self.subject, self.individual, self.session and f"session {self.session}")))
        return f"{self.file} ({details})" if details else self.file


class Track(NamedTuple):
    about: About
    series: Mapping[str, NDArray[Any]]  # the clock, then "point 0" and so on, and "flag 0" and so on

    def point(self, name: str) -> NDArray[Any]:
        """[frame, (x, y, confidence)]"""
        return self.series[f"point {self.about.points.index(name)}"]

    def flag(self, name: str) -> NDArray[Any]:
        return self.series[f"flag {self.about.flags.index(name)}"]


def track_of(
    clock: NDArray[Any], points: dict[str, NDArray[Any]], flags: dict[str, NDArray[Any]], **about: Any
) -> Track:
    ranked = sorted(points, key=_distance_from_centre)
    series = {f"point {at}": points[name] for at, name in enumerate(ranked)}
    series |= {f"flag {at}": values for at, values in enumerate(flags.values())}
    return Track(About(frames=len(clock), points=tuple(ranked), flags=tuple(flags), **about), series | {CLOCK: clock})


def _distance_from_centre(point: str) -> tuple[bool, ...]:
    name = point.casefold()
    is_end = any(word in name for word in ("tail", "head", "nose"))
    is_trunk = any(word in name for word in ("body", "thorax", "torso", "spine", "cent"))
    return not is_trunk or is_end, "cent" not in name, not any(word in name for word in ("neck", "head", "nose"))
