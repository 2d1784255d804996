"""Set up a virtual environment in .venv if needed, then start the dashboard, or run the tests.

python run.py [--port N ...]     the dashboard
python run.py test [pytest options]
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(target: str, marker: str) -> None:
    """Again whenever the lists of dependencies change."""
    wanted = (ROOT / "requirements.txt").read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    done = ENVIRONMENT / marker
    if not done.exists() or done.read_bytes() != wanted:
        print("Installing into .venv; this takes a minute or two, once.", file=sys.stderr)
        if not PYTHON.exists():
            venv.create(ENVIRONMENT, with_pip=True)
        if subprocess.call(
            [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "-e", target], cwd=ROOT
        ):
            sys.exit("The installation failed; pip's message is above.")
        done.write_bytes(wanted)


if __name__ == "__main__":
    if sys.argv[1:2] == ["test"]:
        install(".[dev]", "installed-for-tests")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *sys.argv[2:]]
    else:
        install(".", "installed")
        command = [str(PYTHON), str(ROOT / "app.py"), *sys.argv[1:]]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(PYTHON, command)
