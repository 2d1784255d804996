"""What a fit and its checks return. The field names are those of the command line's JSON."""

from typing import Literal, Self

from dsl_core.analysis.method import Fitted
from dsl_core.analysis.settings import NamedParameters
from dsl_core.learning.carry_over import CarryOverName
from dsl_core.records.record import SessionName
from dsl_core.values import Value

CONFIDENT = 0.9


class LastingSwitch(Value):
    """The first session of the timeline's final unbroken run, among timelines that switch at all."""

    probability: float  # that the timeline has a switch, at the fitted parameters; not evidence that one is needed
    session: SessionName  # the median
    earliest: SessionName  # the central 95%
    latest: SessionName


class Explanation(Value):
    """One optimum of the likelihood."""

    log_likelihood: float  # summed over timelines
    timeline: list[str]  # the most probable structure in each session
    posterior: list[list[float]]  # [session][structure]
    map_posterior: dict[str, list[float]]  # for each map, its probability in each session, whatever the rule
    rule_posterior: dict[str, list[float]]
    parameters: dict[str, dict[str, float] | None]  # None: not determined by the data
    estimates: NamedParameters  # where the search ended, determined or not; reproduces this result as --parameters
    preferences: dict[str, float]  # fixed path preferences, if they were fitted
    lasting_switch: LastingSwitch | None  # None without a switch, or if the final run is under three sessions long

    @property
    def switches(self) -> bool:
        return len(set(self.timeline)) > 1


class Fit(Explanation):
    rivals: list[Explanation]  # other optima within 3 nats
    converged: bool
    doubts: list[str]  # which checks of convergence failed
    path_probabilities: list[list[float]]  # [session][path of the maze], at the session's end


class SwitchTest(Value):
    """The best switching fit against the best single structure, both with fixed path preferences."""

    supported: bool
    gain: float  # nats
    penalty: float
    single_structure: str
    single_log_likelihood: float
    carry_over: CarryOverName
    with_preferences: Fit


class Interval(Value):
    """95%, by profile likelihood."""

    low: float
    high: float
    status: Literal["determined", "at its bound", "not determined"]


class Intervals(Value):
    by_carry_over: dict[CarryOverName, dict[str, dict[str, Interval]]]


class Prediction(Value):
    """Later sessions, predicted with parameters fitted to the earlier ones."""

    fitted_sessions: int
    choices: int
    loss: dict[str, float]  # nats for each choice; empty if there is nothing to predict


class Band(Value):
    """The central 90% of animals simulated from the fit, in each session."""

    low: list[float]
    median: list[float]
    high: list[float]
    inside: float  # the share of the real sessions that lie in it


class Replicas(Value):
    animals: int  # 0 if learning at the fitted parameters is unstable
    bands: dict[str, Band]  # "success", and each charted error


class Definition(Value):
    """The fit under another definition of an episode."""

    name: str  # where episodes end
    log_likelihood: float
    timeline: list[str]
    map_changes: list[SessionName]  # where a map had a probability of 0.9 or more, and here has less than a half
    rule_changes: list[SessionName]


class Episodes(Value):
    definitions: list[Definition]


class Result(Fitted):
    sessions: list[SessionName]
    unit: str  # "session", or "block" if `sessions` numbers blocks of episodes
    block_sessions: list[SessionName]  # for each block, the session that it is part of
    structures: list[str]
    best: CarryOverName
    fits: dict[CarryOverName, Fit]
    disagreements: list[SessionName]  # sessions where the carry-overs' timelines differ
    notes: list[str]
    switch_supported: bool | None = None
    switch: SwitchTest | None = None
    intervals: Intervals | None = None
    prediction: Prediction | None = None
    replicas: Replicas | None = None
    episodes: Episodes | None = None

    @property
    def lead(self) -> Fit:
        return self.fits[self.best]

    def with_check(self, name: str, check: Value) -> Self:
        verdict = {"switch_supported": check.supported} if isinstance(check, SwitchTest) else {}
        return self.model_copy(update={name: check, **verdict})
