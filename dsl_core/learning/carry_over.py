"""An animal whose structures take turns: simulate one, or follow a real one along a timeline."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from dsl_core.arrays import FloatArray, IntArray, RowArray
from dsl_core.errors import InputError
from dsl_core.learning.agent import Agent, Session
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
        plan,
        start=plan.start.copy(),
        path=plan.path.copy(),
        reward=plan.reward.copy(),
        seconds=plan.seconds.copy(),
        true_timeline=tuple(agents[each].structure.name for each in timeline),
    )
    learned = [0] * len(agents)
    for session, in_charge in enumerate(timeline):
        agent = agents[in_charge]
        if carry_over == "shared" and learned[in_charge] < session:
            walked = walk(record.first_sessions(session), agent.table)
            for missed in range(learned[in_charge], session):
                agent.watch(walked, missed)
        rows = slice(record.bounds[session], record.bounds[session + 1])
        agent.run(
            Session(record.start[rows], record.path[rows], record.reward[rows], record.seconds[rows]), session, rng
        )
        learned[in_charge] = session + 1
        if agent.has_run_away:
            raise RunawayError(
                f"At these parameters the values of {agent.structure.name} grow past "
                f"{agent.structure.rule.runaway:,.0f}: its learning is unstable. Lower its parameters."
            )
    return record


def path_probabilities(
    record: Record, agents: Sequence[Agent], timeline: IntArray, carry_over: CarryOverName
) -> FloatArray:
    """[session, path]: the chance of each path from its start, as the structure in charge stood at the session's end."""
    result = np.empty((len(timeline), len(record.maze.paths)))
    for index in set(timeline.tolist()):
        agent = agents[index]
        walked, table = walk(record, agent.table), agent.table
        for session, in_charge in enumerate(timeline):
            if in_charge == index or carry_over == "shared":
                chances = agent.watch(walked, session)
            if in_charge == index:
                # Average over the states in which the animal stood at each site, or take the blank one.
                states = walked.steps["state"][walked.bounds[session] : walked.bounds[session + 1]]
                visits = np.bincount(states, minlength=len(chances)) + 1e-9 * (
                    np.arange(len(chances)) < len(record.maze.sites)
                )
                result[session] = _along_paths(table.options, table.towards, chances, visits)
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
