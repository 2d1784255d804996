"""Time everything: python -m benchmarks.speed [targets] [fits] [features] [--seed N]

Needs Chromium, and the real data beside the checkout. Simulated inputs come from a fresh seed unless one is given.
"""

import secrets
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import features, fits, targets
from benchmarks.speed.meter import apart

PARTS = {"targets": targets.run, "fits": fits.run, "features": features.run}

if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6))
    options = parser.parse_args()
    for name in options.parts:
        print(f"\n{name}, seed {options.seed}", flush=True)
        # A process inherits its parent's peak memory, so this one has to stay small.
        with TemporaryDirectory() as scratch:
            apart(PARTS[name], Path(scratch), options.seed)
