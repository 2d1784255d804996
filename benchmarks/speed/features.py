"""Every feature through Python, the command line and the browser, on a usual input and on one ten times its size."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from joblib.externals.loky import get_reusable_executor
from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.meter import Cost, apart, command, family, measure, rounded, row
from benchmarks.speed.targets import LAST_DRAWN
from dsl_core import api
from dsl_core.records.mapping import Mapping, Tracking, write_mapping
from dsl_core.records.node_log import write_node_log
from dsl_core.records.path_table import write_path_table
from dsl_core.workspace.workspace import Workspace
from tests.browser.steps import choose, download, launch, upload
from tests.records import samples
from tests.server import Server, wait_for_jobs

RATS, TRACK_PATHS = 6, 150  # in the usual input, beside one mouse
READ, TRACK, TIMELINES, FIT, GROUPS = (
    "Read and describe",
    "Read a track",
    "Timelines",
    "Fit and checks",
    "Compare groups",
)
CHOICES, REPORT, PROJECT = "Every choice", "Report", "Report from a project"
SIMULATE, RECOVER, CURIOSITY = "Simulate", "Recovery study", "Curiosity"
FEATURES = (READ, TRACK, TIMELINES, FIT, GROUPS, CHOICES, REPORT, PROJECT, SIMULATE, RECOVER, CURIOSITY)
Costs = Iterator[tuple[str, Cost]]


class Inputs(NamedTuple):
    folder: Path
    scale: int
    seed: int

    @property
    def study(self) -> api.Study:
        return api.Study(scenarios=(api.Scenario(),), animals=RATS * self.scale, settings=api.Settings(seed=self.seed))

    def write(self) -> None:
        self.folder.mkdir()
        header, *rows = write_path_table(self.study.records()).splitlines()
        grouped = (f"{each},{'ab'[int(each.partition(',')[0][-1]) % 2]}" for each in rows)
        mice = api.Design(cohorts={"one": api.Design().cohorts["control"]}, mice=self.scale, seed=self.seed).records()
        positions = samples.positions_of(samples.simulated(TRACK_PATHS * self.scale, self.seed))
        track = samples.spoiled(positions, np.random.default_rng(self.seed))
        zones = Mapping(maze=samples.T_MAZE, tracking=Tracking(zones=samples.ZONES, frame_rate=25))
        (self.folder / "rats.csv").write_text("\n".join([f"{header},group", *grouped]))
        (self.folder / "mice.csv").write_text(write_node_log(mice))
        (self.folder / "track.csv").write_bytes(samples.deeplabcut_csv({"rat": track}))
        (self.folder / "zones.json").write_text(write_mapping(zones))


def in_python(given: Inputs) -> dict[str, Cost]:
    folder, settings = given.folder, api.Settings()
    records, mice, results = api.read(folder / "rats.csv"), api.read(folder / "mice.csv"), list[api.Result]()
    api.fit(records[0].first_sessions(2))
    work: dict[str, Callable[[], object]] = {
        READ: lambda: list(map(api.describe, api.read(folder / "rats.csv"))),
        TRACK: partial(api.read, folder / "track.csv", mapping=folder / "zones.json"),
        SIMULATE: given.study.records,
        TIMELINES: partial(api.fit_all, records, api.Settings(timeline_only=True)),
        FIT: lambda: results.extend(api.fit_all(records)),
        GROUPS: partial(api.compare_groups, records, results),
        CHOICES: lambda: api.signals(records[0], settings, results[0]),
        RECOVER: partial(api.recover, given.study),
        CURIOSITY: partial(api.fit_all_curiosity, mice),
    }
    costs = {name: measure(each, family) for name, each in work.items()}
    get_reusable_executor().shutdown()  # joblib's workers would keep this process from ending
    return costs


def on_the_command_line(given: Inputs, job: str) -> Costs:
    """Groups and choices are options of `dsl fit`, so those rows include the timelines."""
    folder, animals = given.folder, ("--animals", given.study.animals, "--seed", given.seed, "--mixed-until", 7)
    timelines = ("fit", folder / "rats.csv", "--timeline-only")
    yield READ, command("describe", folder / "rats.csv")
    yield TRACK, command("describe", folder / "track.csv", "--mapping", folder / "zones.json")
    yield TIMELINES, command(*timelines)
    yield FIT, command("fit", folder / "rats.csv")
    yield GROUPS, command(*timelines, "--group-by", "group")
    yield CHOICES, command(*timelines, "--choices", folder / "choices.csv")
    yield REPORT, command("report", "--job", job, "--data-dir", folder / "data", "-o", folder / "report.html")
    yield PROJECT, command("report", folder / "rats.dslproject", "-o", folder / "report.html")
    yield SIMULATE, command("simulate", *animals, "-o", folder / "simulated.csv")
    yield RECOVER, command("recover", *animals, "--data-dir", folder / "data")
    yield CURIOSITY, command("curiosity", folder / "mice.csv")


class Visitor:
    def __init__(self, page: Page, server: Server, given: Inputs) -> None:
        self.page, self.server, self.given, self.job = page, server, given, ""

    def costs(self) -> Costs:
        page, folder = self.page, self.given.folder
        self.open("/")
        yield READ, self.timed(partial(upload, page, folder / "rats.csv"), LAST_DRAWN["dataset"])
        dataset = page.url.removeprefix(self.server.url)
        page.get_by_text("Fit settings", exact=True).click()
        choose(page, "What to work out", "Timeline only")
        yield TIMELINES, self.job_from("#fit")
        self.open(dataset)
        yield FIT, self.job_from("#fit")
        self.job = page.url.rpartition("/")[2].partition("?")[0]
        yield CHOICES, self.timed(partial(download, page, page.get_by_role("link", name="Download every choice")))
        yield GROUPS, self.timed(page.get_by_role("link", name="Compare groups").click, LAST_DRAWN["groups"])
        yield REPORT, self.timed(partial(download, page, page.get_by_role("link", name="Download report")))
        project = folder / "rats.dslproject"
        project.write_bytes(page.request.get(f"{self.server.url}/result/{self.job}/project").body())
        self.open("/library")
        yield PROJECT, self.timed(partial(upload, page, project), LAST_DRAWN["result"])
        self.open("/")
        yield TRACK, self.timed(partial(upload, page, folder / "track.csv", folder / "zones.json"), "#review-paths td")
        for feature, button, outcome in ((SIMULATE, "#keep", "#overview td"), (RECOVER, "#recover", "")):
            self.open("/simulate")
            page.get_by_label("Animals of each kind").fill(str(self.given.study.animals))
            page.get_by_label("Seed").fill(str(self.given.seed))
            yield feature, self.timed(partial(page.click, button), outcome) if outcome else self.job_from(button)
            if outcome:  # the fits that follow the simulation have been timed already
                Workspace(folder / "data").queue.cancel(page.url.rpartition("/")[2])
        self.open("/")
        upload(page, folder / "mice.csv")
        page.wait_for_selector("#animal-behaviour .js-plotly-plot")
        yield CURIOSITY, self.job_from("#fit")

    def open(self, address: str) -> None:
        self.page.goto(self.server.url + address, wait_until="networkidle")
        self.page.wait_for_timeout(2000)  # a glance at the page

    def timed(self, action: Callable[[], object], outcome: str = "main") -> Cost:
        def work() -> None:
            action()
            self.page.wait_for_selector(outcome, state="attached")

        return measure(work, partial(family, self.server.process.pid))

    def job_from(self, button: str) -> Cost:
        return self.timed(partial(self.page.click, button), "#job-status .good")


def in_the_browser(given: Inputs) -> tuple[dict[str, Cost], str]:
    """Also the id of the rats' fit. Memory is that of the server and its workers."""
    with Server(given.folder / "data") as server, sync_playwright() as playwright:
        page = launch(playwright).new_page()
        wait_for_jobs(Workspace(given.folder / "data"))
        page.set_default_timeout(3_600_000)
        visitor = Visitor(page, server, given)
        return dict(visitor.costs()), visitor.job


def run(folder: Path, seed: int) -> None:
    columns = {}
    for scale in (1, 10):
        (given := Inputs(folder / str(scale), scale, seed)).write()
        columns["Python", scale] = apart(in_python, given)
        columns["Browser", scale], job = in_the_browser(given)
        columns["Command line", scale] = dict(on_the_command_line(given, job))
    interfaces = ("Python", "Command line", "Browser")
    row("Feature", *interfaces)
    for feature in FEATURES:
        row(feature, *(_cell([columns[name, scale].get(feature) for scale in (1, 10)]) for name in interfaces))


def _cell(costs: list[Cost | None]) -> str:
    """Yardsticks on the usual input and on the large one, then the large one's peak memory."""
    usual, large = costs
    return (
        f"{rounded(usual.yardsticks)} / {rounded(large.yardsticks)} ({large.megabytes:,.0f} MB)"
        if usual and large
        else ""
    )
