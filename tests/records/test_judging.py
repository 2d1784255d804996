from dsl_core import api
from dsl_core.records.judging import due, outcome_names, outcomes_of
from tests.support import HEADER, read_content, record_of

ARMS = {
    "title": "Three arms with a stem",
    "sites": ["left", "centre", "right"],
    "moves": [["left", "fork"], ["right", "fork"], ["centre", "stem"], ["stem", "fork"]],
    "episode_ends": ["centre"],
    "task": {"rule": "alternation", "centre": "centre", "outer": ["left", "right"]},
}


def test_alternation_follows_the_sites_visited_through_a_path_that_turns_back():
    places = ["centre", "right", "centre", "left", "fork", "stem", "fork", "stem", "centre", "left", "centre"]
    places += ["stem", "fork", "stem", "fork", "right"]
    log = "session,place,reward\n" + "".join(f"1,{place},0\n" for place in places)
    (record,) = read_content("log.csv", log.encode(), maze=api.Maze.model_validate(ARMS))
    names = [outcome_names(record.maze)[each] for each in outcomes_of(record)]
    assert names == ["correct", "correct", "correct", "other", "outbound error", "correct", "other"]
    assert due(record).tolist() == [1, 1, 1, 1, 0, 1, 0]  # where a session's last `other` path led is not kept


def test_a_task_of_named_paths_never_pays_another_way():
    record = record_of(f"{HEADER}\nr,1,LF,other,0,3,,\nr,1,RF,good,0,2,1,1\nr,1,LF,v,0,2,1,1")
    assert due(record).tolist() == [0, 1, 0]
