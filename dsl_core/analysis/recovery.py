"""Recovery studies: simulate animals whose structures are known, fit them, and count what comes back."""

from collections.abc import Sequence

from dsl_core.analysis import published
from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.proportions import Share, share_of
from dsl_core.analysis.results import CONFIDENT
from dsl_core.analysis.simulation import Scenario, simulate
from dsl_core.analysis.studies import Study, paper_scenarios
from dsl_core.analysis.switch import check_switch
from dsl_core.learning.blocks import in_blocks
from dsl_core.learning.carry_over import RunawayError
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.values import Value


class Trial(Value):
    """One simulated animal and its fit. All lists are empty if its learning was unstable."""

    case: str
    true_timeline: list[str] = []
    timeline: list[str] = []
    confidence: list[float] = []  # the probability given to `timeline` in each session
    errors: dict[str, float] = {}  # "drl-origin alpha": fitted less true, where it was used and determined
    switch_supported: bool | None = None
    switch_margin: float | None = None  # gain less penalty
    converged: bool = True


class Row(Value):
    """A row of the confusion table: the sessions that truly used one structure, in one case."""

    case: str
    structure: str
    sessions: int
    recovered_as: dict[str, float]
    right: Share  # its interval counts animals, since one animal's sessions are not independent
    published: float | None


class Recovery(Value):
    structures: list[str]
    table: list[Row]
    confident_sessions: int  # given a probability of 0.9 or more
    confident_right: Share | None
    false_switches: Share | None  # `switch_supported` among animals with one structure
    switches_found: Share | None  # and among those with more
    unstable: int  # animals left out because their values ran away
    unconverged: int
    trials: list[Trial]

    @property
    def cases(self) -> list[str]:
        return list(dict.fromkeys(row.case for row in self.table))


def run_trial(study: Study, index: int, progress: Progress = quietly) -> Trial:
    scenario, settings = study.scenario_of(index), study.settings
    try:
        record = simulate(scenario, settings.seed, index)
    except RunawayError:
        return Trial(case=scenario.case)
    result = fit_timeline(record, settings, part_of(progress, 0, 2))
    switch = None if settings.timeline_only else check_switch(record, settings, result, part_of(progress, 1, 2))
    truth = list(in_blocks(record, settings.block_episodes).true_timeline or ())
    return Trial(
        case=scenario.case,
        true_timeline=truth,
        timeline=result.lead.timeline,
        confidence=[max(row) for row in result.lead.posterior],
        errors={
            f"{structure} {name}": value - scenario.values[structure].get(name, scenario.reward_size)
            for structure in dict.fromkeys(truth)
            for name, value in (result.lead.parameters.get(structure) or {}).items()
        },
        switch_supported=switch and switch.supported,
        switch_margin=switch and switch.gain - switch.penalty,
        converged=result.lead.converged,
    )


def summarise(study: Study, trials: Sequence[Trial]) -> Recovery:
    structures = [structure.name for structure in study.settings.candidates]
    fitted = [trial for trial in trials if trial.timeline]
    rows = {(scenario.case, structure): scenario for scenario in study.scenarios for structure in scenario.structures}
    confident = [
        [
            true == found
            for true, found, p in zip(each.true_timeline, each.timeline, each.confidence, strict=True)
            if p >= CONFIDENT
        ]
        for each in fitted
    ]
    verdicts = [
        (len(set(each.true_timeline)) > 1, each.switch_supported)
        for each in fitted
        if each.switch_supported is not None
    ]
    return Recovery(
        structures=structures,
        table=[row for (_, name), scenario in rows.items() if (row := _row(scenario, name, structures, fitted))],
        confident_sessions=sum(map(len, confident)),
        confident_right=_by_animal(confident),
        false_switches=_by_animal([[supported] for switches, supported in verdicts if not switches]),
        switches_found=_by_animal([[supported] for switches, supported in verdicts if switches]),
        unstable=len(trials) - len(fitted),
        unconverged=sum(not trial.converged for trial in fitted),
        trials=fitted,
    )


def _by_animal(outcomes: list[list[bool]]) -> Share | None:
    total = sum(map(len, outcomes))
    return share_of(sum(map(sum, outcomes)) / total, sum(map(bool, outcomes))) if total else None


def _row(scenario: Scenario, structure: str, structures: list[str], trials: list[Trial]) -> Row | None:
    animals = [
        [found for true, found in zip(trial.true_timeline, trial.timeline, strict=True) if true == structure]
        for trial in trials
        if trial.case == scenario.case
    ]
    right = _by_animal([[found == structure for found in animal] for animal in animals])
    if right is None:
        return None
    sessions = [found for animal in animals for found in animal]
    in_paper = {tuple(case): case[structure] for case in published.RECOVERY if structure in case}
    is_papers = scenario in paper_scenarios(scenario.carry_over, scenario.must_learn)
    return Row(
        case=scenario.case,
        structure=structure,
        sessions=len(sessions),
        recovered_as={name: sessions.count(name) / len(sessions) for name in structures},
        right=right,
        published=in_paper[scenario.structures] if is_papers else None,
    )
