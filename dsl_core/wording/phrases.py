"""Counts, lists, spans of sessions and estimates, as parts of sentences."""

from collections.abc import Collection, Sequence
from itertools import groupby

from dsl_core.analysis.behaviour import Behaviour
from dsl_core.analysis.proportions import Share
from dsl_core.analysis.results import Interval, Result
from dsl_core.records.record import SessionName

MOST_SPANS = 6
CARRY_OVERS = {
    "shared": "every strategy keeps learning in the background",
    "separate": "a strategy learns only while it is in use",
}


def listed(words: Sequence[str], last: str = "and") -> str:
    return f" {last} ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_interval(share: Share) -> str:
    return f"{share.value:.1%} ({share.low:.1%} to {share.high:.1%})"


def spans(sessions: Sequence[SessionName], chosen: Sequence[bool], unit: str = "session") -> str:
    """Such as "sessions 1 and 6 to 8"."""
    runs = [
        [name for name, _ in run] for kept, run in groupby(zip(sessions, chosen, strict=True), lambda x: x[1]) if kept
    ]
    if len(runs) > MOST_SPANS:
        return f"{sum(chosen)} {unit}s between {runs[0][0]} and {runs[-1][-1]}"
    words = [word for run in runs for word in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run))]
    return f"{unit}{'s' * (sum(chosen) > 1)} {listed(words)}"


def named_spans(result: Result, names: Collection[SessionName]) -> str:
    return spans(result.sessions, [each in names for each in result.sessions], result.unit)


def timeline_in_brief(sessions: Sequence[SessionName], timeline: Sequence[str], unit: str = "session") -> str:
    *minor, main = sorted(dict.fromkeys(timeline), key=timeline.count)
    others = [f"{name} in {spans(sessions, [each == name for each in timeline], unit)}" for name in minor]
    return f"{', '.join(others)}; otherwise {main}" if others else f"{main} throughout"


def curve_name(name: str) -> str:
    if name == "success":
        return "Success rate"
    return f"{name.replace('_', ' ').removesuffix(' error').capitalize()} errors"


def estimate_cells(value: float | None, interval: Interval | None) -> tuple[str, str]:
    """A parameter's value and its interval, as a table shows them."""
    if value is None or (interval and interval.status == "not determined"):
        return "not determined", ""
    if interval is None:
        return _rounded(value), ""
    remark = " (at its bound)" if interval.status == "at its bound" else ""
    return _rounded(value) + remark, f"{_rounded(interval.low)} to {_rounded(interval.high)}"


def _rounded(value: float) -> str:
    return "0" if abs(value) < 1e-5 else f"{value:.2g}"


def early_errors_sentence(behaviour: Behaviour) -> str:
    if behaviour.early_errors_p is None:
        return "Nothing to compare"
    if behaviour.has_few_early_errors:
        return "Too few errors to tell"
    p = "p < 2.2e-16" if behaviour.early_errors_p < 2.2e-16 else f"p = {behaviour.early_errors_p:.2g}"
    return f"{'No' if behaviour.early_errors_p < 0.05 else 'Could be'} ({p})"
