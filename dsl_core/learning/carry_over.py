"""An animal whose structures take turns: simulate one, or follow a real one along a timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from dsl_core.arrays import FloatArray, IntArray, RowArray
from dsl_core.errors import InputError
from dsl_core.learning.agent import Agent, Seen, Session
from dsl_core.learning.steps import walk
from dsl_core.records.record import Record

CarryOverName = Literal["shared", "separate"]


class RunawayError(InputError):
    """A simulated animal's values grew without bound."""


def simulate_record(
    plan: Record, agents: Sequence[Agent], timeline: IntArray, carry_over: CarryOverName, rng: np.random.Generator
) -> Record:
    """`plan` gives each session's length and first site, and a time for every leg that a path could have."""
    record = replace(
        plan.with_rows(slice(None), plan.bounds), true_timeline=tuple(agents[each].structure.name for each in timeline)
    )
    learned, closings = [0] * len(agents), record.closings
    edges = record.bounds[np.append(0, np.flatnonzero(closings) + 1)]  # of whole sessions, where these are blocks
    for session, in_charge in enumerate(timeline):
        agent = agents[in_charge]
        if carry_over == "shared" and learned[in_charge] < session:
            walked = walk(record, agent.table, session)
            for missed in range(learned[in_charge], session):
                agent.watch(walked, missed, closings[missed])
        number = np.count_nonzero(closings[:session])
        rows, (first, end) = slice(*edges[number : number + 2]), record.bounds[session : session + 2] - edges[number]
        whole = Session(record.start[rows], record.path[rows], record.reward[rows], record.seconds[rows])
        agent.run(whole, first, end, closings[session], rng)
        learned[in_charge] = session + 1
        if agent.has_run_away:
            raise RunawayError(
                f"At these parameters the values of {agent.structure.name} grow past "
                f"{agent.structure.rule.runaway:,.0f}: its learning is unstable. Lower its parameters."
            )
    return record


def follow(
    record: Record, agents: Sequence[Agent], timeline: IntArray, carry_over: CarryOverName
) -> Iterator[tuple[int, Agent, Seen]]:
    """Each session of a real animal, as the structure in charge saw it."""
    walks, closings = {index: walk(record, agents[index].table) for index in set(timeline.tolist())}, record.closings
    for session, in_charge in enumerate(timeline.tolist()):
        learning = walks if carry_over == "shared" else [in_charge]
        seen = {index: agents[index].watch(walks[index], session, closings[session]) for index in learning}
        yield session, agents[in_charge], seen[in_charge]


def path_probabilities(
    record: Record, agents: Sequence[Agent], timeline: IntArray, carry_over: CarryOverName
) -> FloatArray:
    """[session, path]: the chance of each path from its start, for the structure in charge, at the session's end."""
    result = np.empty((len(timeline), len(record.maze.paths)))
    for session, agent, seen in follow(record, agents, timeline, carry_over):
        # Average over the states in which the animal stood at each site, or take the blank one.
        visits = np.bincount(seen.steps["state"], minlength=len(seen.policy)).astype(float)
        visits[: len(record.maze.sites)] += 1e-9
        result[session] = _along_paths(agent.table.options, agent.table.moves.towards, seen.policy, visits)
    return result


def _along_paths(options: RowArray, towards: IntArray, chances: FloatArray, visits: FloatArray) -> FloatArray:
    at_site = (options["first_leg"][:, 0] == 0) & (visits > 0)
    origins, paths = np.nonzero((towards >= 0) & at_site[:, None])
    states, product, going = origins.copy(), np.ones(len(paths)), np.ones(len(paths), bool)
    while going.any():
        taken = states[going], towards[states[going], paths[going]]
        product[going] *= chances[taken]
        states[going] = options["following"][taken]
        going[going] = options["path"][taken] < 0
    return np.bincount(paths, product * visits[origins]) / np.bincount(paths, visits[origins])
