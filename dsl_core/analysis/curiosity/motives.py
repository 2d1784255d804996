"""The two methods joined: which motive drove a mouse, block by block."""

import math

import numpy as np

from dsl_core.analysis.curiosity import habits
from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.curiosity.trials import Trials
from dsl_core.analysis.fitting import fit_timeline
from dsl_core.analysis.results import Result
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.switch import check_switch
from dsl_core.inference.model import Search
from dsl_core.progress import Progress, part_of, quietly
from dsl_core.records.record import Record

BLOCKS = 20
SEEKERS = ("novelty-place", "uncertainty-place", "habit-place", "biases-place", "water-place")


def fit_motives(record: Record, settings: CuriositySettings, progress: Progress = quietly) -> Result:
    """The structure timeline over about twenty blocks of bouts, on top of the mouse's turning biases.

    Without the biases, any learner that imitated them would win. Their weight is fitted, as motives shape them too.
    Habit, and the biases alone, stand for no motive. Water is on offer only to a mouse that had some.
    """
    trials = Trials(record, settings)
    episodes = math.ceil(trials.ends_bout.sum() / BLOCKS)
    blocks = Settings(
        seed=settings.seed,
        structures=SEEKERS if trials.is_paid.any() else SEEKERS[:-1],
        carry_over="shared",
        search=Search(starts=2),
        block_episodes=episodes,
    )
    baseline = np.log(habits.turning(trials)).T
    result = fit_timeline(record, blocks, part_of(progress, 0, 2), baseline)
    return result.with_check("switch", check_switch(record, blocks, result, part_of(progress, 1, 2), baseline))
