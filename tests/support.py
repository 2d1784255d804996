"""Small records, and the model's sums done the slow way."""

import itertools
import math
from collections import Counter

import numpy as np
from hypothesis import strategies as st

from dsl_core.analysis.fitting import Fitter
from dsl_core.api import Settings
from dsl_core.learning.learners import replay
from dsl_core.learning.structures import PAPER_STRUCTURES
from dsl_core.records.batch import Batch

HEADER = "subject,session,start,path,reward,duration_s,leg1_s,leg2_s"
PATHS = ("good", "good", "good", "loop", "shortcut", "v", "inverse", "inverted_loop", "other")
seeds = st.integers(0, 2**32 - 1)


def read_content(file, content, maze=None, mapping=None):
    batch = Batch(maze, mapping)
    batch.add(file, content)
    return batch.all_or_none()


def record_of(text):
    (record,) = read_content("test.csv", text.encode())
    return record


def random_table(rng, sessions, longest=12):
    """Any paths, in sessions of any length, with rewards that need not follow the task."""
    lines = [HEADER]
    for session in range(1, sessions + 1):
        at = rng.choice(["LF", "RF"])
        for _ in range(rng.integers(1, longest + 1)):
            path = rng.choice(PATHS) if len(lines) > 1 else "good"
            legs = rng.uniform(0.3, 9, 0 if path == "other" else 1 if path == "shortcut" else 2).round(2).tolist()
            reward = int(rng.random() < (0.9 if path == "good" else 0.1))
            lines.append(",".join(map(str, ["r", session, at, path, reward, sum(legs) or 3, *[*legs, "", ""][:2]])))
            if path == "other":
                at = rng.choice(["LF", "RF"])
            elif "loop" not in path:
                at = "RF" if at == "LF" else "LF"
    return "\n".join(lines) + "\n"


def random_parameters(rng):
    rules = {
        name: {"alpha": rng.uniform(0.01, 0.6), "gamma" if "coaca" in name else "lambda": rng.uniform(0.01, 1)}
        for name in PAPER_STRUCTURES
    }
    return rules | {"crp": {"alpha": rng.uniform(0.1, 5)}}


def paper_log_prior(timeline, concentration):
    """Equations 2 and 3, for timelines of indices; the odd ones know their origin."""
    total = math.log(1 / 4)
    for seen in range(1, len(timeline)):
        counts, now = Counter(timeline[:seen]), timeline[seen]
        if any(used % 2 for used in counts):
            weight = counts[now] and counts[now] + concentration / len(counts)
        else:
            weight = counts[now] or concentration / (4 - len(counts))
        total += math.log(weight / (seen + concentration)) if weight else -math.inf
    return total


def by_listing(sessions, structures, log_joint):
    """The log-likelihood and posterior from every timeline."""
    timelines = np.array(list(itertools.product(range(structures), repeat=sessions)))
    scores = np.array([log_joint(tuple(timeline)) for timeline in timelines.tolist()])
    evidence = np.logaddexp.reduce(scores)
    return evidence, np.einsum("t,tsk->sk", np.exp(scores - evidence), np.eye(structures)[timelines])


def separate_scorer(record, parameters):
    """timeline -> each session's log-likelihood under `separate`, by replaying from the start."""
    settings = Settings(parameters=parameters)
    arrays, rules = Fitter(record, settings, "").model.learners.arrays, settings.unpack(parameters, None).rules

    def scores(timeline):
        memory = np.zeros((len(rules), arrays.memory_size.max()))
        return [replay(arrays, each, session, rules[each], memory[each]) for session, each in enumerate(timeline)]

    return scores
