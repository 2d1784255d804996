"""A damaged file of any format gives a message or a sound record, never another exception."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.records.mapping import parse_mapping, write_mapping
from tests.records import samples
from tests.records.test_lab_files import MAPPING, THEIRS
from tests.support import read_content

POINTS = samples.spoiled(samples.positions_of(samples.simulated(3)), np.random.default_rng(0))
TEXTS = {
    "theirs.csv": (samples.lines(THEIRS).encode(), MAPPING),
    "theirs.zip": (samples.zipped({"ada.csv": samples.lines(THEIRS)}), MAPPING),
    "deeplabcut.csv": (samples.deeplabcut_csv({"a": POINTS, "b": POINTS}), samples.drawn()),
    "ethovision.txt": (samples.lines(samples.ethovision_rows(POINTS), ";").encode("utf-16"), samples.drawn()),
    "any-maze.csv": (samples.any_maze_csv(POINTS), samples.drawn()),
    "plain.csv": (samples.plain_csv(POINTS), samples.drawn()),
}
BINARIES = {
    "theirs.xlsx": (samples.workbook({"ada": THEIRS}), MAPPING),
    "deeplabcut.h5": (samples.deeplabcut_h5({"a": POINTS}), samples.drawn()),
    "sleap.h5": (samples.sleap_h5({"a": POINTS}), samples.drawn()),
}
junk = st.binary(max_size=4) | st.sampled_from([b",", b"\n", b'"', b"-", b"9e99", b";", b":"])
damages = st.lists(st.tuples(st.floats(0, 1), junk), min_size=1, max_size=4)


def damaged(content, damage):
    """Mostly near the start, where the headers are."""
    for where, written in damage:
        at = int(where**3 * len(content))
        content = content[:at] + written + content[at + max(len(written), 1) :]
    return content


def check(name, content, mapping):
    try:
        records = read_content(name, content, mapping=mapping)
    except api.InputError as error:
        assert str(error).startswith(name)
    else:
        assert records
        assert all(np.isfinite(each.seconds).all() and (each.seconds[each.path >= 0, 0] > 0).all() for each in records)


@pytest.mark.parametrize("name", TEXTS)
@given(damages)
def test_damaged_text(name, damage):
    check(name, damaged(TEXTS[name][0], damage), TEXTS[name][1])


@pytest.mark.parametrize("name", BINARIES)
@settings(max_examples=6)
@given(damages)
def test_damaged_binary_files(name, damage):
    check(name, damaged(BINARIES[name][0], damage), BINARIES[name][1])


@pytest.mark.real_data
@settings(max_examples=3)
@given(damages)
def test_a_damaged_r_file(shared, damage):
    check("rat.Rdata", damaged((shared / "data/tmaze/rat5-original.Rdata").read_bytes(), damage), None)


@given(damages)
def test_a_damaged_mapping(damage):
    try:
        mapping = parse_mapping("rig.json", damaged(write_mapping(MAPPING).encode(), damage))
    except api.InputError as error:
        assert str(error).startswith("rig.json")
    else:
        check("theirs.csv", TEXTS["theirs.csv"][0], mapping)
