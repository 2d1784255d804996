import numpy as np
import pytest
from scipy import stats

from dsl_core import api
from dsl_core.analysis.groups import compare, holm, permutation_p
from dsl_core.analysis.onsets import Onset, not_yet_switched, sessions_before_switch
from dsl_core.records.sheet import read_sheet, traits_of
from dsl_core.wording.groups import comparison_cells, group_sentences
from tests.support import read_content


def test_one_comparison_agrees_with_scipy():
    first, second = [1.0, 2, 4, 4.5, 7], [5.0, 9, 6, 12, 8, 8.5]
    (found,) = compare({"x": {"a": first, "b": second}})
    assert found.interval == pytest.approx(tuple(stats.ttest_ind(second, first, equal_var=False).confidence_interval()))
    welch = stats.permutation_test(
        (first, second), lambda a, b: abs(stats.ttest_ind(a, b, equal_var=False).statistic), alternative="greater"
    )
    assert found.p == pytest.approx(welch.pvalue)
    assert found.hedges_g == pytest.approx(
        stats.ttest_ind(second, first).statistic * (1 / 5 + 1 / 6) ** 0.5 * (1 - 3 / 35)
    )


@pytest.mark.parametrize("noise", [0, 1e-7, 1e-3])
def test_three_against_three_can_never_be_significant(noise):
    jitter = noise * np.arange(3)
    assert permutation_p(0 + jitter, 1 - jitter) == pytest.approx(0.1)


def test_an_interval_never_rules_out_what_the_test_cannot():
    comparisons = compare({"share": {"a": [0, 0, 0], "b": [1, 1, 1]}})
    assert [(each.p, each.interval) for each in comparisons] == [(pytest.approx(2 / 20), (0, 1))]
    assert "too few animals" in group_sentences(comparisons, {"a": range(3), "b": range(3)})[0]


def test_a_plain_difference_survives_hundreds_of_comparisons():
    rng = np.random.default_rng(0)
    noise = {str(each): {"a": rng.random(12), "b": rng.random(12)} for each in range(600)}
    assert compare({"plain": {"a": rng.random(12), "b": 5 + rng.random(12)}} | noise)[0].differs


@pytest.mark.parametrize(
    ("first", "second", "cells"),
    [  # t(4) = 2.776 and the standard error is sqrt(2/3) of the scale, so the half-width is 2.267 of it
        ([1, 2, 3], [2, 3, 4], ["3.0, 2.0", "1.0 (-1.3 to 3.3)"]),
        ([1e-4, 2e-4, 3e-4], [2e-4, 3e-4, 4e-4], ["0.00030, 0.00020", "0.00010 (-0.00013 to 0.00033)"]),
        ([100, 200, 300], [200, 300, 400], ["300, 200", "100 (-127 to 327)"]),
        ([0] * 6, [1] * 6, ["1.0, 0.0", "1.0 (1.0 to 1.0)"]),
    ],
)
def test_a_comparison_is_rounded_to_suit_its_interval(first, second, cells):
    assert comparison_cells(*compare({"x": {"a": first, "b": second}}))[2:4] == cells


def test_holm_by_hand():
    assert holm(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])


def test_groups_that_do_not_differ_rarely_seem_to():
    rng = np.random.default_rng(0)
    pages = [
        compare({str(each): {"a": rng.beta(0.2, 0.6, 5), "b": rng.beta(0.2, 0.6, 5)} for each in range(3)})
        for _ in range(100)
    ]
    assert np.mean([any(each.differs for each in page) for page in pages]) <= 0.08


def test_animals_that_never_switch_are_censored_not_dropped():
    onsets = [Onset(2, True), Onset(3, False), Onset(4, True), Onset(5, False)]
    assert not_yet_switched(onsets, 5) == pytest.approx([1, 0.75, 0.75, 0.375, 0.375])
    assert sessions_before_switch([Onset(2, True), Onset(4, True), Onset(5, False)], 5) == pytest.approx([1, 3, 5])


def test_a_planted_difference_is_found_with_groups_from_a_sheet():
    kinds = [api.Scenario(structures=(name,), session_lengths=(60,) * 5) for name in ("drl-place", "drl-origin")]
    records = api.Study(scenarios=tuple(kinds), animals=7).records()
    rows = "".join(f"{record.subject.upper()};{'AB'[at % 2]}\n" for at, record in enumerate(records[:-1]))
    sheet = read_sheet("sheet.csv", f"Animal;Drug\n{rows}stranger;A\n".encode())
    cohort = api.compare_groups(records, api.fit_all(records, api.Settings(timeline_only=True), workers=1), sheet=sheet)
    assert (cohort.by, list(cohort.left_out.values())) == ("drug", [0, 1, 1])
    (share,) = [each for each in cohort.comparisons if each.measure == "Share of sessions with the origin map"]
    assert (share.differs, share.animals, share.difference) == (True, (7, 6), pytest.approx(1, abs=0.15))


def test_an_animal_named_by_a_file_from_macos_is_found_in_a_sheet():
    records = read_content("Zoe\u0308.csv", b"session,start,path,reward\n1,LF,good,1")
    assert traits_of(records, read_sheet("sheet.csv", "Rat,Group\nZO\u00cb,sham\n".encode())) == {"group": ["sham"]}
