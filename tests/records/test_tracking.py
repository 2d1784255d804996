import csv
import io
from difflib import SequenceMatcher

import h5py
import numpy as np
import pytest

from dsl_core import api
from dsl_core.records.batch import Batch
from dsl_core.records.mapping import Mapping, Tracking
from dsl_core.records.tracking.extraction import Correction, Edits, extract
from dsl_core.records.tracking.stays import inside
from tests.records import samples
from tests.records.samples import PIXELS, T_MAZE, drawn, lines, routes
from tests.support import read_content

TRUTH, SECOND = samples.simulated(15), samples.simulated(15, seed=1)
POINTS = samples.spoiled(samples.positions_of(TRUTH), np.random.default_rng(0))
ETHOVISION = drawn(zones={}, flags={f"In zone({place} / center-point)": place for place in PIXELS})
ANY_MAZE = drawn(zones={}, flags={f"In {place}": place for place in PIXELS})


def read(content, mapping, name="rat.csv"):
    return read_content(name, content, mapping=mapping)


def tracks_in(content):
    batch, tracks = Batch(), []
    batch.set_aside = tracks.append
    batch.add("rat.csv", content)
    return tracks


def walk(*stops):
    """Points that rest at each (x, y) for so many frames."""
    return np.array([(x, y, 1.0) for x, y, frames in stops for _ in range(frames)])


@pytest.mark.parametrize(("has_likelihood", "burst"), [(True, 1), (True, 4), (False, 1), (False, 4)])
def test_a_track_with_jitter_and_a_tenth_of_bad_frames_gives_back_its_paths(has_likelihood, burst):
    truth = samples.simulated(600)
    points = samples.spoiled(samples.positions_of(truth), np.random.default_rng(1), burst=burst)
    (found,) = read(samples.deeplabcut_csv({"rat": points}) if has_likelihood else samples.plain_csv(points), drawn())
    matched = sum(
        each.size for each in SequenceMatcher(None, routes(truth), routes(found), False).get_matching_blocks()
    )
    assert len(set(routes(truth))) == len(T_MAZE.paths)
    assert matched >= 0.99 * max(len(truth.path), len(found.path))


@pytest.mark.parametrize(
    ("content", "mapping"),
    [
        (samples.deeplabcut_csv({"rat": POINTS}), drawn()),
        (samples.deeplabcut_h5({"rat": POINTS}), drawn()),
        (samples.sleap_h5({"rat": POINTS}), drawn()),
        (samples.workbook({"Track-Arena 1": samples.ethovision_rows(POINTS)}), ETHOVISION),
        (lines(samples.ethovision_rows(POINTS), ";").replace(".", ",").encode("utf-16"), ETHOVISION),
        (samples.any_maze_csv(POINTS), ANY_MAZE),
        (samples.any_maze_csv(POINTS), drawn()),
        (
            lines([row[0], *row[3:]] for row in csv.reader(samples.any_maze_csv(POINTS).decode().splitlines()))
            .encode()
            .replace(b"Time", b"Time (s)"),
            ANY_MAZE,
        ),
        (samples.plain_csv(POINTS, None), drawn()),
        (samples.plain_csv(POINTS, ("Time (ms)", "X (px)", "Y (px)"), 1000), drawn()),
    ],
    ids=lambda each: "",
)
def test_every_format_gives_the_paths_rewards_and_times_that_were_run(content, mapping):
    (found,) = read(content, mapping)
    assert (routes(found), found.reward.tolist()) == (routes(TRUTH), TRUTH.reward.tolist())
    assert found.seconds.sum() == pytest.approx(TRUTH.seconds.sum() + 0.3 * len(TRUTH.path), abs=1)


@pytest.mark.parametrize("write", [samples.deeplabcut_csv, samples.deeplabcut_h5, samples.sleap_h5])
def test_each_animal_in_a_video_gets_its_own_record(write):
    both = [samples.positions_of(each) for each in (TRUTH, SECOND)]
    frames = np.arange(max(map(len, both)))
    one, two = (samples.spoiled(each[np.minimum(frames, len(each) - 1)], np.random.default_rng(2)) for each in both)
    found = read(write({"m1": one, "m2": two}), drawn(), "cageDLC_resnet50_shuffle1.h5")
    assert {each.subject: routes(each) for each in found} == {"cage m1": routes(TRUTH), "cage m2": routes(SECOND)}


def test_an_animal_that_sits_on_the_edge_between_two_zones_makes_one_crossing():
    touching = {"LF": [(0, 0), (200, 0), (200, 200), (0, 200)], "B": [(200, 0), (400, 0), (400, 200), (200, 200)]}
    x = np.interp(np.arange(1200), [0, 50, 1100, 1200], [100, 200, 200, 500]) + 4 * np.sin(np.arange(1200) / 9)
    points = np.column_stack([x + np.random.default_rng(0).normal(0, 2, 1200), np.full(1200, 100), np.ones(1200)])
    (found,) = read(samples.plain_csv(points), drawn(zones=touching | {"RF": samples.ZONES["RF"]}))
    assert routes(found) == [("LF", "B", "RF")]


def test_a_tracker_that_follows_something_else_for_a_second_makes_no_visit():
    points = np.column_stack([positions := samples.positions_of(TRUTH), np.ones(len(positions))])
    rest = np.repeat(points[:1], 100, axis=0)
    rest[40:65, :2] = PIXELS["A"]
    (found,) = read(samples.deeplabcut_csv({"rat": np.vstack([rest, points])}), drawn())
    assert routes(found) == routes(TRUTH)
    assert "Frames left out as jumps of the tracker: 25." in found.notes


@pytest.mark.parametrize("is_counter", [False, True])
def test_rewards_come_from_a_column_when_there_is_one(is_counter):
    points = walk(
        (100, 100, 60), (300, 100, 60), (500, 100, 60), (300, 100, 60), (100, 100, 60), (300, 100, 60), (500, 100, 60)
    )
    pulses = np.isin(np.arange(len(points)), [130, 131, 370])
    rows = zip(np.arange(len(points)) / 25, *points.T[:2], np.cumsum(pulses) if is_counter else pulses * 1, strict=True)
    (found,) = read(lines([("time_s", "x", "y", "reward"), *rows]).encode(), drawn(reward="reward"))
    assert found.reward.tolist() == [1, 0, 1]


def test_a_skipped_zone_makes_an_other_path_that_can_be_corrected():
    (track,) = tracks_in(
        samples.plain_csv(walk((100, 100, 60), (300, 380, 60), (300, 100, 60), (500, 100, 60), (100, 100, 60)))
    )
    before = extract(track, T_MAZE, drawn(), Edits())
    fix = Correction(
        began=before.stretches[1][0].time, ended=before.stretches[1][-1].time, places=("RF", "A", "B", "LF")
    )
    stale = Correction(began=0.123, ended=4.5, places=("LF", "RF"))
    after = extract(track, T_MAZE, drawn(), Edits(subject="Ada", session="Day 2", corrections=(fix, stale)))
    assert routes(before.record) == [("LF", "A", "B", "RF"), None]
    assert (routes(after.record)[1], after.record.reward.tolist()) == (("RF", "A", "B", "LF"), [1, 1])
    assert "Corrections dropped because the zones or settings changed since: 1." in after.record.notes
    (again,) = read_content("log.csv", after.visit_log().encode())
    assert (again.subject, again.sessions, samples.facts(again)) == ("Ada", ("Day 2",), samples.facts(after.record))


def test_one_mapping_reads_every_session_of_an_animal():
    second = samples.spoiled(samples.positions_of(SECOND), np.random.default_rng(3))
    files = {"ada_day10.csv": samples.plain_csv(second), "ada_day9.csv": samples.plain_csv(POINTS)}
    (found,) = read(samples.zipped(files), drawn().model_copy(update={"file_name": "{subject}_{session}"}), "all.zip")
    assert (found.subject, found.sessions, routes(found)) == ("ada", ("day9", "day10"), routes(TRUTH) + routes(SECOND))


@pytest.mark.parametrize(
    ("content", "mapping", "message"),
    [
        (samples.deeplabcut_csv({"a": POINTS, "b": POINTS}).replace(b"individuals", b"x"), drawn(), "twice"),
        (samples.plain_csv(POINTS), None, "is a tracking file"),
        (samples.plain_csv(POINTS, per_second=1000), drawn(), "40 s apart.*milliseconds"),
        (samples.plain_csv(POINTS), Mapping(maze=T_MAZE, tracking=Tracking(zones=samples.ZONES)), "which unit"),
        (samples.deeplabcut_csv({"rat": POINTS}), drawn(frame_rate=None), "frame rate"),
        (samples.deeplabcut_csv({"rat": POINTS}), drawn(point="bodycenter"), "Did you mean 'bodycentre'"),
        (samples.plain_csv(POINTS).replace(b"0.120,", b"0.120,x", 1), drawn(), "row 5, column 'x': 'x.*not a number"),
        (samples.plain_csv(POINTS).replace(b"0.120,", b"0.120,1,", 1), drawn(), "row 5: the cells do not match"),
        (samples.plain_csv(POINTS[:50]) + samples.plain_csv(POINTS, None), drawn(), "row 52, .*time runs backwards"),
    ],
    ids=lambda each: "",
)
def test_what_a_track_leaves_open_is_asked_for(content, mapping, message):
    with pytest.raises(api.InputError, match=message):
        read(content, mapping)


def test_a_pickle_in_an_h5_file_is_not_run(tmp_path):
    marker = tmp_path / "made"
    with pytest.raises(api.InputError):
        read(samples.deeplabcut_h5({"rat": POINTS}, f"cos\nmkdir\n(V{marker}\ntR.".encode()), drawn())
    assert not marker.exists()


def test_an_h5_file_cannot_read_another_file(tmp_path):
    (tmp_path / "other").write_bytes(np.ones(20).tobytes())
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file.create_dataset("tracks", (1, 2, 1, 10), "f8", external=[(str(tmp_path / "other"), 0, 160)])
        file["node_names"], file["track_names"] = [b"body"], [b"rat"]
    with pytest.raises(api.InputError, match="in another file"):
        read(content.getvalue(), drawn())


def test_a_zone_may_have_any_outline():
    points = np.random.default_rng(0).uniform(-1.5, 1.5, (2000, 2))
    assert (inside([(1, 0), (0, 1), (-1, 0), (0, -1)], points) == (np.abs(points).sum(axis=1) < 1)).all()
