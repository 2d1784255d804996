import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_following_the_manual_adds_a_rule_that_is_recovered(tmp_path):
    manual = (ROOT / "docs/architecture.md").read_text()
    shutil.copytree(ROOT / "dsl_core", tmp_path / "dsl_core")
    (tmp_path / re.search(r"Save this as `(.+?)`", manual)[1]).write_text(
        re.search(r"```python\n(.+?)```", manual, re.S)[1]
    )
    registry, line = re.search(r"In `(.+?)`, add the line `(.+?)`", manual).groups()
    (tmp_path / registry).write_text((ROOT / registry).read_text().replace("MODULES = [", f"MODULES = [{line}"))
    arguments = [*re.search(r"```sh\ndsl (.+)", manual)[1].split(), "--json", "--workers", "1", "--data-dir", "data"]
    command = [sys.executable, "-c", f"from dsl_core.cli import main; main({arguments})"]
    apart = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "kernels")}
    (row,) = json.loads(subprocess.check_output(command, cwd=tmp_path, env=apart))["table"]
    assert row["recovered_as"]["average-origin"] > 0.9
