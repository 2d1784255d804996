from dsl_core import api
from dsl_core.analysis.recovery import Trial, summarise
from dsl_core.analysis.results import Band, Replicas
from dsl_core.web.cohorts import cohort_in
from dsl_core.wording.groups import cautions
from dsl_core.wording.recovery import recovery_verdict
from dsl_core.workspace.workers import carry_out
from dsl_core.workspace.workspace import Workspace

FIRST, SECOND = "coaca-place", "drl-origin"
SHORT = api.Scenario(session_lengths=(20,) * 3)
QUICK = api.Settings(timeline_only=True, carry_over="shared")


def test_a_study_that_misses_every_switch_says_so_however_many_sessions_are_right():
    truth, found = [FIRST] + [SECOND] * 29, [SECOND] * 30
    missed = Trial(case=SHORT.case, true_timeline=truth, timeline=found, confidence=[1] * 30, switch_supported=False)
    verdict = recovery_verdict(summarise(api.Study(scenarios=(SHORT,)), [missed] * 3))
    assert (verdict.tone, verdict.headline) == ("caution", "Real switches are often missed")
    assert "0 of 3" in verdict.detail


def test_a_cohort_is_told_how_many_of_its_animals_the_model_misses():
    result = api.fit(api.simulate(SHORT), QUICK)
    bands = [Band(low=[], median=[], high=[], inside=inside) for inside in (0.2, 0.3, 0.9)]
    checked = [result.with_check("replicas", Replicas(animals=200, bands={"success": band})) for band in bands]
    assert cautions([*checked, result]) == [
        "The model misses part of the behaviour for 2 of 3 animals.",
        "Whether the model describes the behaviour is unchecked for 1 animal.",
    ]


def test_groups_are_compared_only_when_all_are_fitted_and_never_on_untested_switches(tmp_path):
    workspace, kinds = Workspace(tmp_path), (SHORT, SHORT.model_copy(update={"structures": (SECOND,)}))
    job_id = workspace.start_simulation("eight", api.Study(scenarios=kinds, animals=4, settings=QUICK))

    def after(tasks):
        for _ in range(tasks):
            carry_out(workspace, workspace.queue.claim())
        return cohort_in(workspace, workspace.queue.get(job_id), None, None)

    assert after(8).comparisons is None
    measures = [each.measure for each in after(1).comparisons]
    assert "Reward rate" in measures
    assert not any("switch" in each for each in measures)
