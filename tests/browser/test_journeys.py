import socket
from contextlib import ExitStack
from urllib.request import urlopen

import psutil
import pytest
from playwright.sync_api import expect

from dsl_core import api
from dsl_core.records.path_table import write_path_table
from tests.browser.steps import choose, download, finish, fit, upload
from tests.server import wait_for
from tests.support import HEADER


def cohort(count):
    return "cohort.csv", write_path_table(api.simulate(api.Scenario(), animal=each) for each in range(count)).encode()


@pytest.mark.real_data
def test_real_rats_from_upload_through_a_reload_to_their_timelines(page, shared):
    page.goto("/")
    upload(page, shared / "data/tmaze/rat1.csv", shared / "data/tmaze/rat5.csv")
    expect(page.get_by_text("No (p = 0.00033)")).to_be_visible()
    fit(page)
    expect(page.locator("#job-status")).to_have_text("Running")
    page.reload()
    finish(page)
    expect(page.locator("#part-switch")).to_contain_text("A switch is not supported")
    expect(page.locator("#part-summary")).to_contain_text("In sessions 1 and 6 to 8")
    expect(page.locator("#part-summary")).to_contain_text("The model misses part of this animal's behaviour")
    expect(page.locator("#part-rivals")).to_contain_text("coaca-place in sessions 1 and 12")
    expect(page.locator("#parameters")).to_contain_text("95% interval")
    page.locator("#reading").get_by_text("With path preferences").click()
    expect(page.locator("#parameters")).to_contain_text("return arm")
    page.get_by_role("link", name="rat5").click()
    expect(page.locator("#part-summary")).to_contain_text("In every session")


def test_the_example_is_one_click_away_and_its_figures_download(page):
    page.goto("/")
    page.get_by_role("link", name="See an example").click()
    finish(page)
    expect(page.locator("h1")).to_contain_text("Simulated data")
    page.reload()
    bars = page.locator("#timeline .draglayer .xy2 .nsewdrag")

    def pick_first_session():  # Dash listens for clicks only a moment after the figure is drawn
        bars.click(position={"x": 15, "y": 60}, force=True, delay=300)
        return "session=1" in page.url.partition("?")[2].split("&")

    wait_for(pick_first_session, seconds=60)
    expect(page.locator("#maze")).to_contain_text("Session 1: coaca-place")
    saved = {kind: download(page, page.locator(f"#timeline [data-save={kind}]")) for kind in ("svg", "png", "csv")}
    assert saved["svg"].startswith(b"<svg")
    assert saved["png"].startswith(b"\x89PNG")
    assert saved["csv"].splitlines()[1].startswith(b'1,"coaca-place","coaca-place"')


def test_a_bad_file_is_explained_and_names_stay_text(page):
    bad = ("bad.csv", f"{HEADER}\nr,1,LF,lop,0,1,,".encode())
    page.goto("/")
    upload(page, bad)
    expect(page.locator(".upload-status")).to_contain_text("bad.csv, row 2, column 'path'")
    upload(page, bad, ("odd.csv", f"{HEADER}\n<img src=x>,=1+1<a href=/x>y</a>,LF,good,1,2,,".encode()))
    expect(page.get_by_role("alert")).to_contain_text("Did you mean 'loop'?")
    expect(page.locator("h1")).to_have_text("<img src=x>")
    expect(page.locator(".xtick").first).to_contain_text("=1+1<a href")
    assert b"\"'=1+1" in download(page, page.locator("[data-save=csv]").first)
    upload(page, ("template.csv", page.request.get("/template.csv").body()))
    expect(page.locator("h1")).to_have_text("<img src=x>, my-rat")


def test_a_job_can_be_cancelled_retried_and_outlives_a_killed_server(page, server):
    page.goto("/")
    upload(page, cohort(12))
    page.get_by_text("Fit settings", exact=True).click()
    page.get_by_label("Seed").fill("-1")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.locator("#fit-problem")).to_contain_text("seed")
    page.get_by_label("Seed").fill("4")
    fit(page)
    address = page.url
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#job-status")).to_have_text("Cancelled")
    page.get_by_role("link", name="Jobs").click()
    page.locator(".listed").get_by_role("button", name="Retry").click()
    expect(page.locator(".listed").first).to_contain_text("Running")
    page.goto("about:blank")
    workers = psutil.Process(server.process.pid).children()
    server.process.kill()
    server.process.communicate()
    _, alive = psutil.wait_procs(workers, timeout=5)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    server.start()
    page.goto(address)
    finish(page)
    expect(page.locator("#overview .strip")).to_have_count(12)


def test_a_recovery_study_from_chosen_parameters_and_from_a_fit(page):
    page.goto("/simulate")
    choose(page, "Then switches to", "No switch")
    page.get_by_label("Animals of each kind").fill("2")
    page.get_by_role("button", name="Run a recovery study").click()
    finish(page)
    expect(page.locator("#findings")).to_contain_text("coaca-place alone")
    expect(page.locator(".js-plotly-plot")).to_have_count(2)
    page.goto("/result/example")
    page.get_by_role("link", name="Test the method on animals like this one").click()
    page.get_by_label("Animals of each kind").fill("1")
    page.get_by_role("button", name="Simulate and look at each animal").click()
    finish(page)
    expect(page.locator("#overview .strip")).to_have_count(2)


def test_other_sites_and_other_names_are_refused(page):
    assert page.request.get("/health").status == 200
    assert page.request.get("/health", headers={"Host": "rebound.example"}).status == 400
    assert page.request.post("/upload", headers={"Origin": "http://other.example"}).status == 403


def test_the_server_answers_while_twenty_browsers_keep_their_connections(page, server):
    with ExitStack() as held:
        for _ in range(20 * 6):
            held.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        with urlopen(f"{server.url}/health", timeout=10) as answer:
            assert answer.status == 200
