"""Which structures are taken for which: python -m benchmarks.confusions [MAZE]

Simulated animals keep one structure for 10 sessions of 100 paths, and are fitted with every rule and map on offer.
"""

import sys

from dsl_core.api import Scenario, Settings, Study, load_maze, recover
from dsl_core.learning.structures import structures_for

GENTLE = {"alpha": 0.03, "gamma": 0.4}  # at the paper's values, coaca-origin locks on to one path

if __name__ == "__main__":
    maze = load_maze(sys.argv[1] if sys.argv[1:] else "t-maze")
    names = tuple(structures_for(maze))
    gentle = {name: GENTLE for name in names if name.startswith("coaca")}
    scenarios = [
        Scenario(maze=maze, structures=(name,), parameters=gentle, session_lengths=(100,) * 10) for name in names
    ]
    settings = Settings(structures=names, carry_over="shared", timeline_only=True)
    for row in recover(Study(scenarios=tuple(scenarios), animals=5, settings=settings)).table:
        mistaken = (
            f"{name} {share:.0%}" for name, share in row.recovered_as.items() if share >= 0.1 and name != row.structure
        )
        print(f"{row.structure:22} {row.right.value:4.0%}  {', '.join(mistaken)}")
