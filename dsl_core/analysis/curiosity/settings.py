"""The settings of a curiosity fit."""

from typing import Literal

from pydantic import Field

from dsl_core.values import Value


class Weights(Value):
    """The parameters of the talk's model."""

    alpha: float = Field(gt=0, le=1)
    gamma: float = Field(ge=0, le=0.999)
    eta_novelty: float = Field(default=0.0, ge=0, le=1e9)
    eta_uncertainty: float = Field(default=0.0, ge=0, le=1e9)  # on KL(c) / KL(0)
    epsilon: float = Field(default=0.0, ge=0, le=1)
    decay: float = Field(default=1.0, ge=0, le=1)


class CuriositySettings(Value):
    seed: int = Field(default=0, ge=0, lt=2**32)
    trial: Literal["bout", "reward"] | None = None  # by default, reward to reward where there are several ports
    layer: Literal["active", "last-paid"] | None = None  # by default the active port, if the log names it
    prior_count: float = Field(default=1.0, ge=1e-4, le=100)
    lapse: bool = False
    parameters: Weights | None = None  # hold these fixed, and fit nothing
    models_only: bool = False  # stop at the talk's four models
