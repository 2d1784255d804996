"""Wall time through the browser, the command line and Python, in rat1's yardsticks: python benchmarks/interfaces.py

Needs Chromium and the real data beside the checkout.
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import Server, wait_until
from playwright.sync_api import Page, sync_playwright
from speed import SHARED, yardstick

from dsl_core import api
from dsl_core.records.path_table import write_path_table
from dsl_core.workspace.workspace import Workspace

UNIT = yardstick()
DSL = Path(sys.executable).with_name("dsl")
RAT1, COHORT = SHARED / "data/tmaze/rat1.csv", SHARED / "data/alternation/sixarm-lesion.csv"
TIMELINE = "#timeline .heatmaplayer image"


@contextmanager
def timed(what: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    print(f"{what:62} {(taken := time.perf_counter() - began):7.2f} s {taken / UNIT:8.1f}", flush=True)


def in_python(folder: Path) -> None:
    mice = api.read(*(each for each in (SHARED / "data/labyrinth").iterdir() if each.stem not in ("D6", "D9a")))
    rats, talk = api.read(COHORT, maze="six-arm"), api.CuriositySettings(models_only=True)
    api.fit(rats[0])
    api.fit_curiosity(mice[0], talk)
    with timed("Python: 85 rats, timelines, one core"):
        api.fit_all(rats, api.Settings(timeline_only=True), workers=1)
    with timed("Python: 19 mice, the four models, one core"):
        api.fit_all_curiosity(mice, talk, workers=1)
    long = api.Study(scenarios=(api.Scenario(structures=("drl-origin",), session_lengths=(200,) * 50),), animals=100)
    (folder / "long.csv").write_text(write_path_table(long.records()))
    with timed("Python: reading a million rows"):
        api.read(folder / "long.csv")


def on_the_command_line(folder: Path) -> None:
    for arguments in (
        ["--help"],
        ["fit", RAT1, "--timeline-only"],
        ["fit", RAT1],
        ["report", RAT1, "-o", folder / "report.html"],
    ):
        with timed(f"dsl {' '.join(Path(str(each)).name for each in arguments)}"):
            subprocess.run([DSL, *map(str, arguments)], check=True, capture_output=True)


def in_the_browser(page: Page, folder: Path) -> None:
    os.environ["NUMBA_CACHE_DIR"] = str(folder / "kernels")
    with timed("Browser: first start ever to the example's timeline"):
        server = Server(folder / "data")
        page.goto(f"{server.url}/result/example")
        page.wait_for_selector(TIMELINE)
    workspace = Workspace(folder / "data")
    with server:
        for name, records in (("rat1", api.read(RAT1)), ("cohort", api.read(COHORT, maze="six-arm"))):
            workspace.datasets.add(name, name, records, [name] * len(records))
        job = workspace.start_fit("cohort", api.Settings(timeline_only=True))
        wait_until(lambda: not workspace.queue.latest(0))
    with timed("Browser: start to a usable home page"):
        server = Server(folder / "data")
        page.goto(server.url)
        page.wait_for_selector(".drop-zone")
    with server:
        page.goto(f"{server.url}/dataset/rat1")
        page.wait_for_selector(".js-plotly-plot")
        time.sleep(3)
        with timed("Browser: pressing Fit on rat1 to its timeline"):
            page.click("#fit")
            page.wait_for_selector(TIMELINE)
        wait_until(lambda: not workspace.queue.latest(0))
        for path in ("/dataset/cohort", f"/result/{job}", f"/groups/{job}"):
            with timed(f"Browser: the {path.split('/')[1]} page of 85 animals, drawn"):
                page.evaluate("path => window.goTo(path)", path)
                page.wait_for_selector(
                    {"d": "#animal-behaviour .barlayer", "r": TIMELINE, "g": "#measure-figure .boxlayer"}[path[1]],
                    state="attached",
                )


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        in_python(Path(scratch))
        on_the_command_line(Path(scratch))
        tab = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        ).new_page()
        tab.set_default_timeout(120_000)
        in_the_browser(tab, Path(scratch))
