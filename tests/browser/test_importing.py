import io
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from dsl_core import api
from dsl_core.workspace.kinds.read import ReadRequest
from dsl_core.workspace.store import Store
from dsl_core.workspace.workspace import Workspace
from tests.browser.steps import choose, download, settle, two_frames, upload
from tests.records import samples
from tests.records.test_lab_files import CLEAN, LOG, THEIRS
from tests.support import read_content

SCREEN_POINTS = """corners => {
  const plot = document.querySelector("#track-plot .js-plotly-plot"), box = plot.getBoundingClientRect();
  const { xaxis, yaxis } = plot._fullLayout;
  return corners.map(([x, y]) => [box.x + xaxis._offset + xaxis.l2p(x), box.y + yaxis._offset + yaxis.l2p(y)]);
}"""


def drag(page, place, *corners):
    settle(page)
    page.locator("#track-place").get_by_text(place, exact=True).click()
    page.locator("#track-plot").scroll_into_view_if_needed()
    settle(page)
    first, *others = page.evaluate(SCREEN_POINTS, corners)
    page.mouse.move(*first)
    page.mouse.down()
    for corner in others:
        page.mouse.move(*corner, steps=4)
    page.mouse.up()


def draw(page, place, *corners):
    drag(page, place, *corners)
    expect(page.locator("#track-plot .annotation-text").get_by_text(place, exact=True)).to_be_visible()


def stored(page, server):
    page.wait_for_url("**/dataset/*")
    return Store(server.folder).datasets.records(page.url.rpartition("/")[2])


def test_a_labs_own_table_is_mapped_saved_and_reused(page, server):
    page.goto("/")
    upload(page, ("ada.csv", samples.lines(THEIRS).encode()))
    choose(page, "Maze", "W-track with alternation")
    expect(page.locator("#import-preview")).to_contain_text("Say what the label 'w1' means")
    for label, place in (("“w1” (2 rows)", "left"), ("“w2” (4 rows)", "centre"), ("“w3” (2 rows)", "right")):
        choose(page, label, place)
    expect(page.locator("#import-preview")).to_contain_text("100% of ada's rewards")
    choose(page, "Times are in", "Seconds")
    expect(page.locator("#import-preview")).to_contain_text("If these are milliseconds")
    choose(page, "Times are in", "Milliseconds")
    saved = download(page, page.locator("#import-save"))
    page.locator("#import-read").click()
    assert samples.facts(*stored(page, server)) == CLEAN
    upload(page, ("bo.csv", samples.lines(THEIRS).encode()), ("mapping.json", saved))
    expect(page.locator("h1")).to_have_text("ada, bo")
    upload(page, ("cy.csv", samples.lines(THEIRS).encode()))
    page.locator("#import-saved").click()
    page.locator(".dash-dropdown-option").first.click()
    expect(page.locator("#import-preview")).to_contain_text("100% of cy's rewards")


def test_a_clean_visit_log_is_asked_only_for_its_maze(page, server):
    page.goto("/")
    upload(page, ("ada.csv", samples.lines(LOG).encode()), ("bo.csv", samples.lines(row[:3] for row in LOG).encode()))
    expect(page.locator("h1")).to_have_text("Which maze is this?")
    page.locator("#import-read").click()
    assert [each.seconds.max() for each in stored(page, server)] == [11.25, 1]


def test_zones_are_drawn_once_for_all_sessions_and_a_path_is_corrected(page, server):
    truths, rng = [samples.simulated(12, seed) for seed in (0, 1)], np.random.default_rng(0)
    tracks = [samples.deeplabcut_csv({"ada": samples.spoiled(samples.positions_of(each), rng)}) for each in truths]
    page.goto("/")
    upload(page, *((f"ada_day{day}DLC_resnet50.csv", track) for day, track in enumerate(tracks, 1)))
    expect(page.locator("#review-summary")).to_contain_text("frame rate")
    page.get_by_label("Frames per second").fill("25")
    expect(page.locator("#review-summary")).to_contain_text("need a zone")
    for place in ("LF", "B", "RF"):
        draw(page, place, *samples.ZONES[place][::2])
    page.locator("#track-tool").get_by_text("Freehand").click()
    page.wait_for_function(
        "() => document.querySelector('#track-plot .js-plotly-plot').layout.dragmode == 'drawclosedpath'"
    )
    draw(page, "A", *samples.ZONES["A"])
    expect(page.locator("#review-paths tbody tr").first).to_contain_text(" → ".join(samples.routes(truths[0])[0]))
    wanted = samples.routes(truths[0]) + samples.routes(truths[1])
    wanted[0] = next(
        path.route
        for path in samples.T_MAZE.paths
        if path.route != wanted[0] and (path.route[0], path.route[-1]) == (wanted[0][0], wanted[0][-1])
    )
    settle(page)
    page.get_by_label("It really went").fill(" ".join(wanted[0]).lower())
    page.locator("#review-correct").click()
    expect(page.locator("#review-summary")).to_contain_text("Corrections made by hand: 1")
    assert list(json.loads(download(page, page.locator("#track-save")))["tracking"]["zones"]) == ["LF", "B", "RF", "A"]
    page.locator("#track-read").click()
    (record,) = stored(page, server)
    assert (record.subject, record.sessions, samples.routes(record)) == ("ada", ("day1", "day2"), wanted)


def test_zooming_before_the_server_answers_loses_neither_a_zone_nor_the_maze(page):
    def zoom(left):
        two_frames(page)
        page.locator("#track-plot .js-plotly-plot").evaluate(
            "(plot, left) => void Plotly.relayout(plot, {'xaxis.range[0]': left})", left
        )

    page.goto("/")
    points = samples.spoiled(samples.positions_of(samples.simulated(12)), np.random.default_rng(0))
    upload(page, ("ada.csv", samples.plain_csv(points)))
    expect(page.locator("#track-plot .scatterlayer .trace").first).to_be_attached()
    slow = {"offline": False, "latency": 500, "downloadThroughput": -1, "uploadThroughput": -1}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
    drag(page, "B", *samples.ZONES["B"][::2])
    zoom(-1)
    expect(page.locator("#track-place")).to_contain_text("B ✓")
    choose(page, "Maze", "Plus maze with a goal in the east")
    zoom(-2)
    expect(page.locator("#track-place")).to_contain_text("west")


def test_a_large_file_is_read_as_a_job(page, tmp_path):
    points = np.tile(samples.spoiled(samples.positions_of(samples.simulated(12)), np.random.default_rng(0)), (10, 1))
    header, *rows = samples.plain_csv(points).decode().splitlines()
    (tmp_path / "long.csv").write_text(
        "\n".join([f"{header},remark", *(f"{row},{'a' * (21_000_000 // len(rows))}" for row in rows)])
    )
    page.goto("/")
    upload(page, tmp_path / "long.csv")
    next_step, go_on = page.get_by_text("From a track to visits"), page.get_by_role("link", name="Go on")
    expect(next_step.or_(go_on)).to_be_visible(timeout=120_000)  # the page moves on, unless the job was quicker than it
    page.goto("/jobs")
    page.locator(".listed", has_text="Reading of large files").get_by_role("link", name="Open").click()
    go_on.click()
    expect(next_step).to_be_visible()


def test_the_page_of_a_reading_moves_on_by_itself_when_its_job_ends(page, server):
    workspace = Workspace(server.folder)
    arrived = workspace.uploads.add([("ada.csv", io.BytesIO(samples.lines(LOG).encode()))], None, ())
    with workspace.queue._transaction():  # so that no worker takes it before the page is open
        job_id = workspace.submit(ReadRequest.of(arrived))
        workspace.queue.cancel(job_id)
    page.goto(f"/reading/{job_id}")
    page.get_by_role("button", name="Retry").click()
    expect(page.locator("h1")).to_have_text("Which maze is this?")


@pytest.mark.real_data
def test_the_headerless_w_track_file_gives_the_clean_files_record(page, server, shared):
    page.goto("/")
    upload(page, shared / "data/alternation/wtrack-original.txt")
    expect(page.locator("#import-preview")).to_contain_text("15 sessions")
    page.locator("#import-read").click()
    clean = api.read(shared / "data/alternation/wtrack.csv", maze="w-track")
    assert samples.facts(*stored(page, server)) == samples.facts(*clean)


@pytest.mark.real_data
def test_a_real_deeplabcut_file_becomes_a_visit_log(page, server, shared):
    page.goto("/")
    upload(page, shared / "data/tracking/deeplabcut-plus-maze.csv")
    choose(page, "Maze", "Plus maze with a goal in the east")
    page.get_by_label("Frames per second").fill("25")
    expect(page.locator("#review-summary")).to_contain_text("need a zone (north")
    for place, left, right in (("west", 230, 545), ("centre", 560, 630), ("east", 660, 970)):
        draw(page, place, (left, 420), (right, 520))
    settle(page)
    page.locator("#track-place").get_by_text("east ✓").click()
    page.locator("#track-remove").click()
    expect(page.locator("#track-plot .annotation-text")).to_have_count(2)
    draw(page, place, (left, 420), (right, 520))  # the very same zone again
    page.locator("#track-read").click()
    assert [route[-1] for route in samples.routes(*stored(page, server))] == ["west", "east", "west"]


@pytest.mark.real_data
def test_a_real_ethovision_file_becomes_a_visit_log(page, shared):
    page.goto("/")
    upload(page, shared / "data/tracking/ethovision-arena.xlsx")
    choose(page, "Maze", "Y-maze with spontaneous alternation")
    expect(page.locator("#review-summary")).to_contain_text("need a zone (A")
    for zone, place in (("floor", "A"), ("food zone", "B"), ("approaching food zone", "centre")):
        choose(page, f"In zone({zone} / center-point)", place)
    expect(page.locator("#review-paths")).to_contain_text("A → centre → B")
    log = download(page, page.locator("#review-log"))
    assert log.splitlines()[1:3] == [b"ethovision-arena,1,centre,0,0.066", b"ethovision-arena,1,A,0,1.067"]
    assert read_content("log.csv", log, maze=api.load_maze("y-maze"))
