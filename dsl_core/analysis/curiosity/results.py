"""What a curiosity fit returns. Every loss is in nats for each junction choice."""

import math

from dsl_core.analysis.curiosity.exploration import Exploration
from dsl_core.analysis.curiosity.reward_map import RewardMaps
from dsl_core.analysis.curiosity.settings import Weights
from dsl_core.analysis.method import Fitted
from dsl_core.analysis.results import Result
from dsl_core.values import Value

CHANCE = math.log(3)


class ModelFit(Value):
    parameters: Weights
    eta_raw_kl: float  # the weight on the KL divergence itself
    free: int  # how many parameters were fitted
    remarks: list[str]


class ByTrial(Value):
    """Each list has an entry for each trial, or for each run of trials where there are many."""

    last_trial: list[int]
    log_likelihood: dict[str, list[float]]  # for each choice, by model
    reward_share: dict[str, list[float]]  # under the combined model: water, novelty and uncertainty


class Rivals(Value):
    held_out: dict[str, float]  # on the second half of the choices, with parameters fitted to the first
    other_prior_count: float
    at_other_prior: dict[str, float]  # the four models' losses on all choices


class Curiosity(Fitted):
    choices: int
    trial: str  # "bout", or "reward" to reward
    trials: int
    ports: list[int]
    loss: dict[str, float]
    models: dict[str, ModelFit]
    by_trial: ByTrial
    steps_to_reward: list[int]
    exploration: Exploration
    notes: list[str]
    rivals: Rivals | None = None
    reward_maps: RewardMaps | None = None
    timeline: Result | None = None

    @property
    def best(self) -> str:
        """The talk's model with the lowest BIC."""
        return min(
            self.models,
            key=lambda name: self.loss[name] * self.choices + self.models[name].free * math.log(self.choices) / 2,
        )
