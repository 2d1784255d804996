"""The waits that a user meets first, on real data, beside the most that each may take."""

import os
import time
from functools import partial
from pathlib import Path
from unittest.mock import patch

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.meter import SHARED, Cost, command, measure, rounded, row
from dsl_core import api
from dsl_core.records.path_table import write_path_table
from dsl_core.records.visit_log import write_visit_log
from dsl_core.workspace.workspace import Workspace
from tests.browser.steps import launch
from tests.server import Server, wait_for_jobs

RAT1, COHORT = SHARED / "data/tmaze/rat1.csv", SHARED / "data/alternation/sixarm-lesion.csv"
TIMELINE = "#timeline .heatmaplayer image"
LAST_DRAWN = {
    "dataset": "#animal-behaviour .barlayer .point",
    "result": TIMELINE,
    "groups": "#measure-figure .boxlayer .points",
}


def show(what: str, most: int, cost: Cost) -> None:
    row(what, f"{cost.seconds:.2f}", rounded(cost.yardsticks), f"{most:,}")


def run(folder: Path, seed: int) -> None:
    row("What", "Seconds", "Yardsticks", "At most")
    with sync_playwright() as playwright:
        page = launch(playwright).new_page()
        page.set_default_timeout(300_000)
        _in_the_browser(page, folder)
    _in_python(folder, seed)
    show("`dsl --help`", 6, command("--help"))
    show("`dsl fit rat1.csv --timeline-only`", 60, command("fit", RAT1, "--timeline-only"))


def _in_the_browser(page: Page, folder: Path) -> None:
    servers: list[Server] = []

    def visit(address: str, selector: str) -> None:
        page.goto(servers[-1].url + address)
        page.wait_for_selector(selector, state="attached")

    def start(address: str, selector: str) -> None:
        servers.append(Server(folder / "data"))
        visit(address, selector)

    def fit() -> None:
        page.click("#fit")
        page.wait_for_selector(TIMELINE)

    with patch.dict(os.environ, NUMBA_CACHE_DIR=str(folder / "kernels")):
        show("First start ever, to the example's timeline", 400, measure(partial(start, "/result/example", TIMELINE)))
        workspace = Workspace(folder / "data")
        with servers[-1]:
            for name, records in (("rat1", api.read(RAT1)), ("cohort", api.read(COHORT, maze="six-arm"))):
                workspace.datasets.add(name, name, records, [name] * len(records))
            job = workspace.start_fit("cohort", api.Settings())
            page.goto("about:blank")
            wait_for_jobs(workspace, 3600)
        show("Start to a usable home page", 60, measure(partial(start, "/", ".drop-zone")))
    with servers[-1]:
        visit("/dataset/rat1", ".js-plotly-plot")
        time.sleep(5)  # as long as a glance at the page takes; the workers warm up meanwhile
        show("Pressing Fit on rat1, to its timeline", 40, measure(fit))
        wait_for_jobs(workspace)
        for name, selector in LAST_DRAWN.items():
            address = f"/{name}/{'cohort' if name == 'dataset' else job}"
            cost = measure(partial(visit, address, selector))
            show(f"The {name.capitalize()} page of 85 rats, loaded afresh and drawn", 20, cost)


def _in_python(folder: Path, seed: int) -> None:
    mice = api.read(*(each for each in (SHARED / "data/labyrinth").iterdir() if each.stem not in ("D6", "D9a")))
    rats, talk = api.read(COHORT, maze="six-arm"), api.CuriositySettings(models_only=True)
    api.fit(rats[0])
    api.fit_curiosity(mice[0], talk)
    timelines = partial(api.fit_all, rats, api.Settings(timeline_only=True), workers=1)
    show("The timelines of 85 rats, on one core", 2000, measure(timelines))
    show("The four models of 19 mice, on one core", 100, measure(partial(api.fit_all_curiosity, mice, talk, workers=1)))
    for name, maze, animals, write in (
        ("paths", "t-maze", 100, write_path_table),
        ("visits", "w-track", 50, write_visit_log),
    ):
        long = api.Scenario(maze=api.load_maze(maze), structures=("drl-origin",), session_lengths=(200,) * 50)
        study = api.Study(scenarios=(long,), animals=animals, settings=api.Settings(seed=seed))
        (folder / "long.csv").write_text(write(study.records()))
        show(f"Reading a million rows of {name}", 60, measure(partial(api.read, folder / "long.csv", maze=maze)))
