import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.records import headers
from tests.support import HEADER, read_content, record_of

ROWS = [
    "René,1,LF,good,1,4.5,2.25,2.25",
    "René,1,RF,shortcut,0,1.5,1.5,",
    "René,2,RF,other,0,3,,",
    "René,2,LF,inverted_loop,0,3.5,1.5,2",
]
CLEAN = "\n".join([HEADER, *ROWS]) + "\n"


def facts(record):
    return (
        record.subject,
        record.sessions,
        *(getattr(record, name).tolist() for name in ("bounds", "start", "path", "reward", "seconds")),
    )


def test_a_clean_table_is_read_as_written():
    record = record_of(CLEAN)
    assert [record.maze.paths[each].route for each in record.path[[0, 1, 3]]] == [
        ("LF", "A", "B", "RF"),
        ("RF", "B", "LF"),
        ("LF", "B", "A", "LF"),
    ]
    assert record.seconds.tolist() == [[2.25, 2.25], [1.5, 0], [0, 0], [1.5, 2]]
    behaviour = api.describe(record)
    assert (behaviour.success_rate, behaviour.path_counts["other"]) == ([0.5, 0], [0, 1])
    assert [each.value for each in behaviour.success_by_start["LF"]] == [1, 0]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.replace(",", ";").replace(".", ",").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode("cp1252"),
        f"T-maze, cohort 3\n\n{CLEAN}\n,,,,,,,\n".encode(),
        CLEAN.replace(",", " , ").replace("good", "Good").replace("inverted_loop", "Inverted Loop").encode(),
        CLEAN.replace(HEADER, "Subject,Session,START,Path,Reward,Duration (s),Leg1 (s),Leg2 (s)").encode(),
        CLEAN.replace("good,1", "good,yes").replace(",0,", ",FALSE,").replace(",,\n", ",NA,NA\n").encode(),
        "\n".join([HEADER, *ROWS[2:], HEADER, *ROWS[:2]]).encode(),
        "".join(f",{line},\n" for line in CLEAN.splitlines()).encode(),
    ],
)
def test_a_table_as_people_save_it_reads_the_same(content):
    assert [facts(each) for each in read_content("rats.csv", content)] == [facts(record_of(CLEAN))]


@pytest.mark.parametrize(
    ("listed", "order"),
    [
        (["10", "9", "0"], [0, 9, 10]),
        (["Day 10", "day 9"], ["day 9", "Day 10"]),
        (["2024-02-01", "2024-01-03"], ["2024-01-03", "2024-02-01"]),
        (["01/02/2024", "31/01/2024"], ["31/01/2024", "01/02/2024"]),
        (["1 Feb 2024", "30 Jan 2024"], ["30 Jan 2024", "1 Feb 2024"]),
        (["training", "probe"], ["training", "probe"]),
    ],
)
def test_sessions_are_put_in_order(listed, order):
    assert list(record_of(HEADER + "".join(f"\nr,{name},LF,good,1,2,," for name in listed)).sessions) == order


def test_a_rare_name_late_in_a_long_file_keeps_its_letters():
    text = HEADER + "\nr,1,LF,loop,0,2,," * 30_000 + "\n苞虹爹戴苞,1,LF,good,1,2,,"
    assert read_content("rats.csv", text.encode())[1].subject == "苞虹爹戴苞"


def test_missing_times_are_filled_in_and_said_to_be():
    split = record_of("session,start,path,reward,duration_s\n1,LF,good,1,5\n1,RF,shortcut,0,2\n")
    untimed = record_of("session,start,path,reward\n1,LF,good,1\n1,RF,shortcut,0\n")
    assert (split.seconds.tolist(), untimed.seconds.tolist()) == ([[2.5, 2.5], [2, 0]], [[1, 1], [1, 0]])
    assert "split evenly" in split.notes[0]
    assert "1 s" in untimed.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("good", "lop"), r"row 2, column 'path': 'lop' is not known. Did you mean 'loop'\?"),
        ("Title\n\n" + CLEAN.replace("shortcut,0", "shortcut,7"), "row 5, column 'reward'"),
        (CLEAN.replace("2.25,2.25", "2.25,-1"), "row 2, column 'leg2_s': a time cannot be negative"),
        (CLEAN.replace("1.5,1.5,", ",,"), "row 3, column 'leg1_s': this path needs a time"),
        (CLEAN.replace("4.5", "inf"), "'inf' is not a number"),
        (CLEAN.replace("4.5", "4,5"), "row 2: there are 9 cells"),
        (CLEAN.replace("reward", "prize"), "no column 'reward'"),
        (CLEAN.replace("subject", "path"), "two columns are named 'path'"),
        (f"{HEADER}\nr,1,LF,good,1,4200,,\n", "milliseconds"),
        ("session,start,path,reward,duration_ms\n1,LF,good,1,42\n", "'duration_ms' looks like times"),
        (HEADER + "\nr,1,LF,good,1,4,," * 9, "row 3, column 'start'.* order"),
        (HEADER + "".join(f"\nr,{day}/2024,LF,good,1,2,," for day in ("03/03", "01/02", "02/01")), "year-month-day"),
        (f"{HEADER}\nr,1,LF,other,0,,,\n", "nothing to fit"),
        (HEADER, "no rows"),
        ("\n".join(ROWS), "no header"),
        (" \n", "empty"),
    ],
)
def test_a_fault_is_named(text, message):
    with pytest.raises(api.InputError, match=message):
        record_of(text)


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(headers, "MAX_ROWS", 3)
    with pytest.raises(api.InputError, match="limit of 3 rows"):
        record_of(CLEAN)


def test_one_animal_in_two_files_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(api.InputError, match="also in another file"):
        api.read(tmp_path / "a.csv", tmp_path / "a.csv")


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.binary(max_size=3)), min_size=1, max_size=4))
def test_a_damaged_file_gives_a_sound_record_or_a_message(damage):
    content = CLEAN.encode()
    for at, junk in damage:
        content = content[:at] + junk + content[at + 1 :]
    try:
        records = read_content("rats.csv", content)
    except api.InputError as error:
        assert str(error).startswith("rats.csv")
    else:
        assert all(np.isfinite(each.seconds).all() and (each.seconds[each.path >= 0, 0] > 0).all() for each in records)
