"""What a column can be, and the words that labs use for each."""

from typing import Literal

Role = Literal[
    "subject", "session", "trial", "place", "start", "path", "node", "bout", "goal", "reward",
    "time_s", "duration_s", "leg1_s", "leg2_s", "trait", "unused",
]  # fmt: skip
Unit = Literal["s", "ms", "min"]

TIMES = ("time_s", "duration_s", "leg1_s", "leg2_s")
LABELLED = ("place", "start", "path", "reward")
PER_SECOND = {"s": 1.0, "ms": 1000.0, "min": 1 / 60}
UNIT_WORDS: dict[Unit, set[str]] = {
    "s": {"s", "sec", "secs", "second", "seconds"},
    "ms": {"ms", "msec", "millis", "millisecond", "milliseconds"},
    "min": {"min", "mins", "minute", "minutes"},
}
TRIAL_COLUMNS = ("trial", "trial_number", "trial_no", "trial_num", "trial_nr", "trial_index", "trial_id", "trialnumber")
WORDS: dict[Role, tuple[str, ...]] = {
    "subject": ("subject", "animal", "rat", "mouse", "subj", "id", "name"),
    "session": ("session", "day", "date", "sess"),
    "trial": (*TRIAL_COLUMNS, "lap", "run", "order"),
    "place": ("place", "arm", "well", "zone", "location", "port", "site"),
    "start": ("start", "from", "origin", "feeder", "side"),
    "path": ("path", "route", "trajectory"),
    "node": ("node",),
    "bout": ("bout",),
    "goal": ("goal",),
    "reward": ("reward", "rewarded", "correct", "outcome", "success", "pellet"),
    "time_s": ("time_s", "time", "timestamp", "t", "clock", "arrival", "onset"),
    "duration_s": ("duration_s", "duration", "latency", "dur", "rt"),
    "leg1_s": ("leg1_s", "leg1", "leg_1"),
    "leg2_s": ("leg2_s", "leg2", "leg_2"),
}
OURS = tuple(WORDS)
HEADER_WORDS = frozenset(word for words in WORDS.values() for word in words)


def unit_in(column: str) -> Unit | None:
    """The unit that a column's name ends with."""
    return next((unit for unit, words in UNIT_WORDS.items() if column.rpartition("_")[2] in words), None)
