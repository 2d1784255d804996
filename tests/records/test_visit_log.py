from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.records.path_table import write_path_table
from dsl_core.records.visit_log import write_visit_log
from tests.records.samples import routes
from tests.support import read_content, record_of, seeds

HEADER = "subject,group,session,place,reward,time_s"


def log(visits, maze=None):
    """Each visit is place, or place+ if rewarded; one second apart."""
    rows = [f"r,sham,1,{each.rstrip('+')},{int('+' in each)},{at}" for at, each in enumerate(visits.split())]
    return read_content("log.csv", "\n".join([HEADER, *rows]).encode(), maze=maze and api.load_maze(maze))[0]


def test_a_simulated_rat_gives_the_same_result_as_a_visit_log_and_as_a_path_table():
    rat = api.simulate(api.Scenario(session_lengths=(60,) * 9))
    visits, paths = record_of(write_visit_log([rat])), record_of(write_path_table([rat]))
    for name in ("bounds", "start", "path", "reward", "seconds", "clock"):
        np.testing.assert_allclose(getattr(visits, name), getattr(paths, name), atol=1e-9)
    one, other = (api.fit(each, api.Settings(timeline_only=True)).lead for each in (visits, paths))
    assert (one.timeline, one.log_likelihood) == (other.timeline, pytest.approx(other.log_likelihood, abs=1e-4))


def test_a_backtrack_is_an_other_path_and_loose_ends_are_counted():
    record = log("B LF A B A RF RF A B LF+ B")
    assert (api.describe(record).path_counts["other"], record.seconds.tolist(), record.reward.tolist()) == (
        [1],
        [[0, 0], [2, 2]],
        [0, 1],
    )
    assert [note.split(": ")[1] for note in record.notes] == ["1.", "2."]
    assert record.traits == {"group": "sham"}


def test_a_log_may_skip_the_junction_where_only_one_way_joins_two_sites():
    short, full = log("centre left+ right", "w-track"), log("centre junction left+ junction right", "w-track")
    assert short.path.tolist() == full.path.tolist()
    assert api.describe(short).path_counts == {
        "correct": [1],
        "inbound error": [1],
        "outbound error": [0],
        "other": [0],
    }


@pytest.mark.parametrize(
    ("visits", "message"),
    [
        ("LF A RF LF", "row 5, column 'place': the animal cannot get from 'RF' straight to 'LF'"),
        ("LF A+ RF", "row 3, column 'reward': 'A' is not a reward site"),
        ("left centre", "does not say which maze.*w-track"),
    ],
)
def test_a_fault_is_named_with_its_row(visits, message):
    with pytest.raises(api.InputError, match=message):
        log(visits)


@given(seeds, st.sampled_from(["t-maze", "w-track", "radial-maze"]))
def test_any_walk_is_cut_at_its_reward_sites(seed, name):
    rng, maze, rows, wanted = np.random.default_rng(seed), api.load_maze(name), [], []
    for session in range(1, 4):
        first = list(maze.paths[0].route) if session == 1 else [rng.choice(list(maze.exits))]
        walk = [*first, *[None] * rng.integers(12)]
        for at in range(len(first), len(walk)):
            walk[at] = rng.choice(maze.exits[walk[at - 1]])
        rows += [f"r,a,{session},{place},0,{2 * at}" for at, place in enumerate(walk)]
        stops = [at for at, place in enumerate(walk) if place in maze.sites]
        wanted += [(session, tuple(walk[start : end + 1])) for start, end in pairwise(stops)]
    (record,) = read_content("log.csv", "\n".join([HEADER, *rows]).encode(), maze=maze)
    known = {path.route for path in maze.paths}
    found = zip(record.session_of_row, routes(record), record.seconds.sum(axis=1), strict=True)
    assert [(record.sessions[at], route, seconds) for at, route, seconds in found] == [
        (session, route, 2 * len(route) - 2) if route in known else (session, None, 0) for session, route in wanted
    ]
