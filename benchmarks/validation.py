"""How often the default fit is right, on simulated animals: python -m benchmarks.validation [SEED [STUDY...]]"""

import sys
from collections.abc import Callable

import numpy as np

from dsl_core.analysis import published
from dsl_core.api import Scenario, Settings, Study, paper_scenarios, recover
from dsl_core.learning.structures import PAPER_STRUCTURES
from dsl_core.wording.phrases import with_interval
from dsl_core.wording.recovery import recovery_sentences

# Near those fitted to the paper's rat1 and rat5.
PREFERENCES = ({"stem": -3.6, "return arm": -0.3}, {"stem": -1.9, "return arm": -0.6})


def steady(*preferences: dict[str, float]) -> tuple[Scenario, ...]:
    return tuple(
        Scenario(structures=(name,), parameters=parameters, preferences=each)
        for name in PAPER_STRUCTURES
        for parameters in published.PARAMETERS.values()
        for each in preferences
    )


STUDIES: dict[str, Callable[[], tuple[Scenario, ...]]] = {
    "paper": paper_scenarios,
    "unfiltered": lambda: paper_scenarios(must_learn=False),
    "shared": lambda: paper_scenarios("shared"),
    "steady": lambda: steady({}, {}),
    "steady-with-preferences": lambda: steady(*PREFERENCES),
}


def main(seed: int, names: list[str]) -> None:
    for name in names or STUDIES:
        scenarios = STUDIES[name]()
        recovery = recover(Study(scenarios=scenarios, animals=300 // len(scenarios), settings=Settings(seed=seed)))
        print(f"\n{name}", *recovery_sentences(recovery), sep="\n")
        for row in recovery.table:
            print(f"  {row.case:28} {row.structure:13} {with_interval(row.right):28} {row.published or ''}")
        for label, switches in (("one structure", False), ("switching", True)):
            margins = [
                each.switch_margin or 0.0 for each in recovery.trials if (len(set(each.true_timeline)) > 1) == switches
            ]
            if margins:
                print(
                    f"  gain less penalty, {label}, at 5, 15, 50, 95 and 100%:",
                    np.percentile(margins, [5, 15, 50, 95, 100]).round(1),
                )
        sys.stdout.flush()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 0, sys.argv[2:])
