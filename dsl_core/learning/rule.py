"""What a learning rule is, and how kernels call one without knowing which."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from llvmlite import ir
from numba import from_dtype, types
from numba.extending import intrinsic

from dsl_core.arrays import FloatArray, RowArray
from dsl_core.jit import addressable, helper
from dsl_core.learning.steps import STEP
from dsl_core.mazes.maps import OPTION

Learn = Callable[[RowArray, int, int, int, RowArray, FloatArray, FloatArray, FloatArray], None]
SIGNATURE = types.void(
    from_dtype(STEP)[::1],  # steps
    types.int64,  # first: the steps to learn from, all in one session
    types.int64,  # end
    types.int64,  # closing: the session's number, from 1, if it ends with them; else 0
    from_dtype(OPTION)[:, ::1],  # options: the map
    types.float64[::1],  # parameters: the rule's own, in order, and last the reward size
    types.float64[::1],  # memory: one number for each of the map's values, then any others; all start at 0
    types.float64[:, ::1],  # seen: filled by `look`
)


@dataclass(frozen=True)
class Parameter:
    name: str
    plain: str  # for people who do not know the paper
    low: float = 1e-6
    high: float = 1.0
    power: float = 1.0  # above 1, searches look more closely at small values
    typical: float = 0.5  # where a simulation starts, unless the paper gives a value

    def at(self, position: float) -> float:
        """The value at a position from 0 to 1 along the range."""
        return self.low + (self.high - self.low) * position**self.power

    def position(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0.0), 1.0) ** (1 / self.power)


@dataclass(frozen=True)
class Rule:
    name: str
    plain: str
    parameters: tuple[Parameter, ...]
    learn: Learn  # a plain function that numba can compile; SIGNATURE describes its arguments
    memory_size: Callable[[int, int], int] = lambda values, states: values
    runaway: float = float("inf")  # a value beyond this means that learning has become unstable
    scales_with_reward: bool = False  # True if the reward size is more than another name for one of its parameters
    labyrinth_only: bool = False

    @cached_property
    def compiled(self) -> Any:
        return addressable(self.learn, SIGNATURE)


@helper
def look(options: RowArray, state: int, memory: FloatArray, seen: FloatArray, column: int) -> None:
    """Note the values on offer as the animal chooses. A rule calls this for each step, before it learns from it."""
    for option in range(options.shape[1]):
        seen[option, column] = memory[options[state, option].value]


@helper
def note_error(seen: FloatArray, column: int, error: float) -> None:
    """Note the step's prediction error, if the rule has one."""
    seen[-1, column] = error


@helper
def best_value(options: RowArray, state: int, memory: FloatArray) -> float:
    best = memory[options[state, 0].value]
    for option in range(1, options.shape[1]):
        best = max(best, memory[options[state, option].value])
    return best


@intrinsic
def learn_at(_: Any, address: Any, arguments: Any) -> Any:
    """In a kernel: call the compiled rule at `address` with a tuple of arguments."""

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        kinds = [context.get_value_type(kind) for kind in SIGNATURE.args]
        function = builder.inttoptr(given[0], ir.FunctionType(context.get_value_type(types.void), kinds).as_pointer())
        builder.call(function, [builder.extract_value(given[1], index) for index in range(len(kinds))])
        return context.get_dummy_value()

    return types.void(types.int64, types.Tuple(SIGNATURE.args)), generate
