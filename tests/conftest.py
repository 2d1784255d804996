import importlib.util
import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from dsl_core import api

SHARED = Path(__file__).parents[2] / "shared"

settings.register_profile(
    "quick", max_examples=40, deadline=None, derandomize=True, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


def pytest_sessionstart(session):
    """Compile the kernels once, before every test process and every server would do so at the same time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as `dsl` does: idle threads spin on the other process's core
    if not hasattr(session.config, "workerinput"):
        api.fit(api.simulate(api.Scenario(session_lengths=(5, 5))))


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The browser tests share one process, and so one server. Any other file's tests stay together."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group("browser" if "browser" in item.fixturenames else item.path.stem))
    items.sort(key=lambda item: "browser" not in item.fixturenames)


def pytest_runtest_setup(item):
    if item.get_closest_marker("real_data") and not SHARED.is_dir():
        pytest.skip("the real data is not beside the checkout, in ../shared")


@pytest.fixture(scope="session")
def shared():
    return SHARED


@pytest.fixture(scope="session")
def rats():
    return {each.subject: each for each in api.read(*(SHARED / f"data/tmaze/rat{number}.csv" for number in (1, 5)))}


@pytest.fixture(scope="session")
def expected():
    return lambda name: json.loads((SHARED / "expected" / f"{name}.json").read_text())


@pytest.fixture(scope="session")
def yardstick():
    """The T-maze model in plain Python, written apart from this project."""
    spec = importlib.util.spec_from_file_location("yardstick", SHARED / "tools/yardstick.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
