from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from hypothesis import given

from dsl_core import api
from dsl_core.cli import main
from dsl_core.records import parts
from dsl_core.records.batch import Batch
from dsl_core.records.guessing_columns import guess_roles, guess_unit
from dsl_core.records.guessing_labels import guess_labels, guess_maze
from dsl_core.records.mapping import LEAVE_OUT, Mapping, parse_mapping, write_mapping
from dsl_core.records.sheet import read_sheet
from tests.records.samples import facts, lines, workbook, zipped
from tests.support import HEADER, random_table, read_content, record_of, seeds

W_TRACK = api.load_maze("w-track")
VISITS = [
    (1, "centre", 0, 0.5), (1, "left", 1, 8.25), (1, "right", 0, 19.5), (1, "centre", 1, 27.0), (1, "left", 1, 31.0),
    (2, "centre", 0, 1.0), (2, "right", 1, 6.5), (2, "centre", 1, 9.0),
]  # fmt: skip
LOG = [("session", "place", "reward", "time_s"), *VISITS]
WELLS = {"left": "W1", "centre": "W2", "right": "W3"}
THEIRS = [
    ("Day", "Well", "Outcome", "Clock"),
    *((f"Day {day}", WELLS[place], ("miss", "hit")[paid], int(time * 1000)) for day, place, paid, time in VISITS),
]
MAPPING = Mapping(
    columns={"Day": "session", "Well": "place", "Outcome": "reward", "Clock": "time_s"},
    labels={
        "place": {well: place for place, well in WELLS.items()} | {"none": LEAVE_OUT},
        "reward": {"hit": "1", "miss": "0"},
    },
    time_unit="ms",
    maze=W_TRACK,
)


def one(rows, mapping=None, name="ada.csv"):
    (record,) = read_content(name, lines(rows).encode(), maze=W_TRACK, mapping=mapping)
    return record


def batch_of(files, maze=W_TRACK, mapping=None):
    batch = Batch(maze, mapping)
    for name, rows in files:
        batch.add(name, lines(rows).encode())
    return batch


def changed(**fields):
    return Mapping(**dict(MAPPING) | fields)


CLEAN = facts(one(LOG))


def test_a_mapping_translates_columns_labels_and_milliseconds():
    record = one(THEIRS, parse_mapping("saved.json", write_mapping(MAPPING).encode()))
    assert record.seconds[:, 0].tolist() == [7.75, 11.25, 7.5, 4, 5.5, 2.5]
    assert facts(record) == CLEAN


def test_the_guess_for_a_foreign_table_is_its_mapping():
    survey = batch_of([("ada.csv", THEIRS)], None).survey
    roles = guess_roles(survey)
    assert roles == {name.lower(): role for name, role in MAPPING.columns.items()}
    assert (guess_unit(survey, roles), guess_labels(["hit", "miss"], "reward", W_TRACK)) == (
        "ms",
        {"hit": "1", "miss": "0"},
    )


@pytest.mark.parametrize("separator", [",", "\t", "   "])
def test_a_table_without_a_header_keeps_its_first_row(separator):
    mapping = Mapping(columns={f"column_{at}": role for at, role in enumerate(LOG[0], 1)}, headerless=4, time_unit="s")
    (record,) = read_content("ada.txt", lines([["Rig 2"], *VISITS], separator).encode(), maze=W_TRACK, mapping=mapping)
    assert facts(record) == CLEAN
    assert "The rows above row 2 were taken for a title." in record.notes


def test_columns_in_two_units_each_keep_their_own():
    columns = {"session": "session", "start": "start", "path": "path", "Total": "duration_s", "First (ms)": "leg1_s"}
    content = b"session,start,path,reward,Total,First (ms)\n1,LF,good,1,5,1500\n"
    (record,) = read_content("r.csv", content, mapping=Mapping(columns=columns, time_unit="s"))
    assert record.seconds.tolist() == [[1.5, 3.5]]


def test_omitted_trials_are_left_out_and_counted():
    record = one([*THEIRS[:3], ("Day 1", "None", "", ""), *THEIRS[3:]], MAPPING)
    assert facts(record) == CLEAN
    assert "Rows left out as omitted trials: 1." in record.notes


def test_the_rule_pays_where_the_file_has_no_rewards():
    mapping = Mapping(columns={"reward": "unused"}, reward_by_rule=True)
    assert one([LOG[0], *((*row[:2], 0, row[3]) for row in VISITS)], mapping).reward.tolist() == [1, 0, 1, 1, 1, 1]


def test_mixed_up_labels_are_pointed_out():
    labels = MAPPING.labels | {"place": {"W1": "centre", "W2": "left", "W3": "right"}}
    assert "follow this maze's rule" in one(THEIRS, changed(labels=labels)).notes[0]
    assert one(THEIRS, MAPPING).notes == ()


@pytest.mark.parametrize(
    ("read", "message"),
    [
        (lambda: changed(time_unit=None), "which unit"),
        (lambda: one([("tag", *LOG[0]), *((tag, *row) for tag in "ab" for row in VISITS)]), "'tag' may name several"),
        (lambda: one([*LOG[:3], (11, *LOG[3][1:]), *LOG[4:]]), "row 4, column 'session': this row alone"),
        (lambda: one([*LOG, (2, "left", 1, "9e99")]), "too large for a time"),
        (lambda: one(THEIRS, changed(time_unit="s")), "column 'Clock'.*milliseconds"),
        (lambda: one([THEIRS[0], *((*row[:3], row[3] / 1000) for row in THEIRS[1:])], MAPPING), "no animal can"),
        (lambda: one([THEIRS[0], *((*row[:3], f'"{row[3]:,}"') for row in THEIRS[1:])], MAPPING), "thousands"),
        (lambda: one([(*LOG[0][:3], "arrival_ms"), *VISITS]), "'arrival_ms' looks like times"),
        (lambda: one([*LOG[:6], *((2, *row[1:3], row[3] * 1000) for row in VISITS[:4])]), "one unit throughout"),
        (lambda: one([*LOG[:6], *((*row[:3], row[3] + 1) for row in VISITS[:5])]), "row 7, .*clock starts again"),
        (lambda: one([("rat", *LOG[0]), *((f"r{at % 2}", *row) for at, row in enumerate(VISITS))]), "several animals"),
        (
            lambda: record_of("session,start,path,reward,duration_s,leg1_ms\n1,LF,good,1,3,900\n"),
            "'leg1_ms' looks like",
        ),
    ],
)
def test_what_could_be_misread_is_refused(read, message):
    with pytest.raises(ValueError, match=message):
        read()


@given(seeds)
def test_shuffled_paths_are_ordered_by_their_trial_numbers(seed):
    rng = np.random.default_rng(seed)
    header, *rows = (clean := random_table(rng, 6)).splitlines()
    shuffled = [f"{rows[at]},{at + 1}" for at in rng.permutation(len(rows))]
    assert facts(record_of("\n".join([f"{header},Trial", *shuffled]))) == facts(record_of(clean))


@pytest.mark.parametrize("order", [lambda row: -row[3], lambda row: row[1]])
def test_visits_are_ordered_by_their_times(order):
    record = one([LOG[0], *sorted(VISITS, key=order)])
    assert (facts(record), record.notes) == (CLEAN, ("Rows were put in the order of 'time_s'.",))


@pytest.mark.parametrize("form", ["0:00:{:06.3f}", "2024-03-01 14:05:{:06.3f}"])
def test_times_may_be_a_clocks(form):
    assert facts(one([LOG[0], *((*row[:3], form.format(row[3])) for row in VISITS)])) == CLEAN


def test_a_workbook_may_have_a_sheet_for_each_animal():
    book = workbook({"Notes": [["Run by Kim"]], "Ada": [["W-track"], [], *LOG], "Bo": LOG[:4], "Empty": []})
    ada, bo = read_content("rats.xlsx", book, maze=W_TRACK)
    assert (ada.subject, facts(ada), bo.subject, len(bo.path)) == ("Ada", CLEAN, "Bo", 2)
    assert "sheet 'Notes'" in ada.notes[-1]


def test_a_cell_merged_down_a_column_holds_for_its_rows():
    rows = [row if at in (0, 1, 6) else ("", *row[1:]) for at, row in enumerate(LOG)]
    book = workbook({"Sheet1": rows}, '<mergeCells><mergeCell ref="A2:A6"/><mergeCell ref="A7:A9"/></mergeCells>')
    (record,) = read_content("ada.xlsx", book, maze=W_TRACK)
    assert (record.subject, facts(record)) == ("ada", CLEAN)


def test_a_group_sheet_may_be_a_workbook():
    assert read_sheet("groups.xlsx", workbook({"S": [["Rat", "Group"], [7, "sham"]]})) == {"7": {"group": "sham"}}


def test_a_zip_of_one_file_for_each_session_makes_one_animal():
    files = {
        f"ada/{name}.csv": lines(row[1:] for row in [THEIRS[0], *rows])
        for name, rows in (("d10", THEIRS[6:]), ("d9", THEIRS[1:6]))
    }
    columns = {name: role for name, role in MAPPING.columns.items() if role != "session"}
    content = zipped(files | {"__MACOSX/ada/._d9.csv": b"\0\5"})
    (record,) = read_content("all.zip", content, mapping=changed(columns=columns, file_name="{subject}/{session}"))
    assert (record.subject, record.sessions, facts(record)) == ("ada", ("d9", "d10"), CLEAN)


def test_a_batch_keeps_its_good_files_and_gives_a_reason_for_each_other():
    batch = batch_of(
        [
            ("ada.csv", LOG),
            ("ada (1).csv", LOG),
            ("old/ada.csv", LOG[:4]),
            ("empty.csv", LOG[:1]),
            ("bo.csv", [LOG[0], (1, "left", 0, 1), (1, "right", 0, 2), (2, "left", 0, 1)]),
        ]
    )
    ada, bo = (each.record for each in batch.animals())
    assert (facts(ada), bo.sessions, bo.reward_rate) == (CLEAN, (1,), 0)
    assert bo.notes == ("Sessions left out because they hold no whole path: 2.",)
    for problem, reason in zip(batch.problems, ("is a copy of ada.csv", "both have session 1", "no rows"), strict=True):
        assert reason in problem


def test_files_from_two_mazes_are_not_mixed():
    nodes = [("session", "bout", "node", "reward"), (1, 1, 0, 0), (1, 1, 1, 0)]
    batch = batch_of([("rat.csv", [[HEADER], ["r,1,LF,good,1,2,,"]]), ("mouse.csv", nodes)], None)
    assert batch.problems == ["mouse.csv is from another maze than rat.csv. Add it as a dataset of its own."]


def test_all_of_a_files_problems_come_in_one_list():
    with pytest.raises(api.InputError) as caught:
        record_of("\n".join([HEADER, *["r,1,LF,lop,0,2,,"] * 40, "r,1,LF,good,1,2,5,1,1", "r,1,LF,good,7,x,,"]))
    wanted = (
        "Also in rows 3, 4, 5, 6, 7 and 34 more",
        "row 42: there are 9 cells",
        "'x' is not a number",
        "'7' is not 1 or 0",
    )
    for line, words in zip(str(caught.value).splitlines(), wanted, strict=True):
        assert words in line


@pytest.mark.parametrize(
    ("limit", "value", "content", "message"),
    [
        ("MAX_UNPACKED_BYTES", 10**4, zipped({"a.csv": "0" * 10**5}), "unpacks to more than"),
        ("MAX_FILE_BYTES", 10**4, zipped({"a.csv": "0" * 10**5}), "a.csv is larger than the limit"),
        ("MAX_FILE_BYTES", 10, b"0" * 11, "is larger than the limit"),
        ("MAX_MEMBERS", 2, zipped(dict.fromkeys("abc", "0")), "limit of 2 files"),
        ("MAX_MEMBERS", 2, zipped({"inner.zip": zipped({"a.csv": "0"})}), "a zip inside a zip"),
    ],
    ids=lambda each: "",
)
def test_past_a_limit_a_file_is_refused(monkeypatch, limit, value, content, message):
    monkeypatch.setattr(parts, limit, value)
    with pytest.raises(api.InputError, match=message):
        read_content("all.zip", content)


def test_a_workbook_too_large_to_hold_is_refused():
    corner = '<sheetData><row r="1"><c r="A1"><v>1</v></c></row>'
    corner += '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    book = ZipFile(BytesIO(workbook({"S": []})))
    members = {name: book.read(name) for name in book.namelist()} | {
        "xl/worksheets/s1.xml": f"<worksheet>{corner}</worksheet>"
    }
    with pytest.raises(api.InputError, match="too large"):
        read_content("far.xlsx", zipped(members))


def test_the_command_line_reuses_a_saved_mapping(tmp_path, capsys):
    (tmp_path / "ada.csv").write_text(lines(THEIRS))
    (tmp_path / "rig.json").write_text(write_mapping(MAPPING))
    assert main(["describe", str(tmp_path / "ada.csv")]) == 2
    assert main(["describe", str(tmp_path / "ada.csv"), "--mapping", str(tmp_path / "rig.json"), "--json"]) == 0
    assert '"Day 2"' in capsys.readouterr().out


@pytest.mark.real_data
def test_the_authors_r_file_holds_the_same_rat_as_its_csv(shared, rats):
    (original,) = api.read(shared / "data/tmaze/rat5-original.Rdata")
    assert (original.sessions, facts(original)) == (rats["rat5"].sessions, facts(rats["rat5"]))


@pytest.mark.real_data
def test_the_guess_for_the_headerless_w_track_file_is_right(shared):
    batch = Batch()
    batch.add("w.txt", (shared / "data/alternation/wtrack-original.txt").read_bytes())
    roles = guess_roles(batch.survey)
    assert (list(roles.values()), guess_maze(batch.survey, roles)) == (
        ["session", "place", "reward", *["unused"] * 5],
        "w-track",
    )
