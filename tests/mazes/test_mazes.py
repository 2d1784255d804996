from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dsl_core import api
from dsl_core.learning.learners import Learners
from dsl_core.learning.structures import STRUCTURES
from dsl_core.mazes.catalogue import BUILT_IN, parse_maze, write_maze
from dsl_core.mazes.maps import MAPS, map_of

STAR = {
    "title": "Star",
    "sites": ["a", "b", "c"],
    "moves": [["a", "hub"], ["b", "hub"], ["c", "hub"]],
    "episode_ends": ["a"],
    "task": {"rule": "fixed goal", "goals": ["b"]},
}


def outcomes(name, visits):
    maze, memory, found = api.load_maze(name), (), []
    for route in pairwise(visits.split()):
        outcome, memory = maze.task.judge(memory, route, maze.sites)
        found.append(outcome.split()[0])
    return " ".join(found)


@pytest.mark.parametrize(
    ("maze", "values"), [("t-maze", [10, 16, 48, 12]), ("w-track", [6, 18, 42, 6]), ("six-arm", [30, 180, 930, 30])]
)
def test_maps_have_as_many_values_as_counting_gives(maze, values):
    assert [map_of(api.load_maze(maze), kind).value_count for kind in MAPS.values()] == values


def test_tasks_name_errors():
    assert (
        outcomes("w-track", "centre left centre left right centre left")
        == "correct correct outbound inbound correct correct"
    )
    assert outcomes("six-arm", "arm3 arm6 arm3 arm4 arm3 arm2") == "outbound correct correct correct correct"
    assert outcomes("y-maze", "A B C B A") == "correct correct return correct"
    assert outcomes("plus-maze", "north west east south") == "search correct leaving"
    assert outcomes("radial-maze", "arm1 arm2 arm1 arm3 arm4 arm5 arm6 arm7 arm8 arm1").split() == [
        "correct",
        "re-entry",
        *["correct"] * 7,
    ]


@pytest.mark.parametrize("name", [*BUILT_IN, "8-arm"])
def test_a_maze_survives_its_file(name):
    assert parse_maze(name, write_maze(api.load_maze(name)).encode()) == api.load_maze(name)


def test_a_leg_holds_one_choice_and_the_forced_moves_around_it():
    forked = STAR | {
        "sites": ["a", "b", "c", "d"],
        "moves": [("a", "x"), ("x", "b"), ("x", "bend"), ("bend", "y"), ("y", "c"), ("y", "d")],
    }
    maze = api.Maze.checked("", forked)
    from_a = [["-".join(maze.legs[leg].route) for leg in path.legs] for path in maze.paths if path.start == 0]
    assert from_a == [["a-x-b"], ["a-x-bend-y", "y-c"], ["a-x-bend-y", "y-d"]]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"sites": ["a", "b", "cc"]}, "'cc' is in no move"),
        ({"episode_ends": ["hub"]}, "'hub' is not a reward site"),
        ({"moves": [["a", "hub"], ["b", "hub"]], "one_way": [["hub", "c"]]}, "no path leads on from 'c'"),
        ({"sites": ["a", "b"]}, "never has a choice"),
        ({"one_way": [["hub", "Hub"]]}, "name of its own"),
        ({"places": {"a": [0, 0]}}, "has no position"),
        (
            {
                "one_way": [[f"p{one}", f"p{other}"] for one in range(12) for other in range(12) if one != other]
                + [["hub", "p0"], ["p9", "a"]]
            },
            "more than",
        ),
    ],
)
def test_a_faulty_maze_is_explained(change, message):
    with pytest.raises(api.InputError, match=message):
        api.Maze.checked("maze.toml", STAR | change)


@given(
    st.sets(st.tuples(st.sampled_from("abcxyz"), st.sampled_from("xyz")), min_size=3, max_size=9),
    st.sampled_from(list(MAPS)),
)
def test_in_any_maze_the_paths_from_a_site_share_all_the_probability(moves, kind):
    try:
        maze = api.Maze.checked(
            "", STAR | {"moves": [("a", "x"), ("b", "x"), ("c", "y"), ("x", "y"), *(m for m in moves if m[0] != m[1])]}
        )
    except api.InputError as error:
        pytest.fail(str(error))
    structures = (f"drl-{kind}",)
    record = api.simulate(api.Scenario(maze=maze, structures=structures, session_lengths=(20,)))
    fit = api.fit(record, api.Settings(structures=structures, timeline_only=True, carry_over="shared")).lead
    assert np.bincount([path.start for path in maze.paths], fit.path_probabilities[0]) == pytest.approx(1, abs=0.005)


def test_a_maze_with_no_preferences_scores_an_untrained_animal_at_chance():
    arms = [f"arm{number}" for number in range(13)]
    maze = api.Maze.checked(
        "",
        STAR
        | {
            "sites": arms,
            "moves": [(arm, "hub") for arm in arms],
            "episode_ends": "round trip",
            "task": {"rule": "no return"},
        },
    )
    record = api.simulate(api.Scenario(maze=maze, structures=("drl-place",), session_lengths=(10,)))
    assert Learners(record, [STRUCTURES["drl-place"]]).scores(0, np.zeros(3))[0] == pytest.approx(-10 * np.log(12))
