import io
import re
import zipfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from dsl_core.cli import main
from dsl_core.workspace.workspace import Workspace
from tests.browser.steps import download, finish, fit, upload
from tests.server import Server
from tests.support import HEADER

NAMES = ("<script>document.title='ran'</script>", "=1+1", "../x", "{=A1}")
ODD = HEADER + "".join(f"\n{name},{at // 4},{['LF', 'RF'][at % 2]},good,1,2,," for name in NAMES for at in range(12))


def fitted(page):
    page.goto("/")
    upload(page, ("odd.csv", ODD.encode()))
    fit(page)
    finish(page)


def test_a_report_opens_offline_and_names_stay_text_everywhere(page, tmp_path):
    fitted(page)
    page.get_by_text("Share and download").click()
    sheets = zipfile.ZipFile(io.BytesIO(download(page, page.get_by_role("link", name="All, for Excel"))))
    assert b"<t>=1+1</t>" in sheets.read("xl/sharedStrings.xml")
    assert b"<f" not in sheets.read("xl/worksheets/sheet1.xml").replace(b"<freeze", b"")
    assert b"\n'=1+1," in download(page, page.get_by_role("link", name="Timelines, CSV"))
    assert (
        page.request.get(page.url + "/choices-3.csv").headers["content-disposition"].endswith("filename=x-choices.csv")
    )
    (tmp_path / "report.html").write_bytes(download(page, page.get_by_role("link", name="Download report")))
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("heading", name=NAMES[0], exact=True)).to_be_visible()
    expect(page.locator(".ytick").first).to_be_visible()
    expect(page.get_by_text("30 particles")).to_be_visible()
    assert page.title() != "ran"
    page.locator("select").first.select_option("89")
    assert b'width="89mm"' in download(page, page.locator("[data-save=svg]").first)
    assert page.pdf().startswith(b"%PDF")
    assert page.locator("[data-figure]").count() == page.locator(".js-plotly-plot").count()


def test_a_view_is_named_found_deleted_restored_and_carried_in_a_project(page):
    fitted(page)
    page.get_by_text("By map").click()
    page.wait_for_url(re.compile("split=map"))
    page.reload()
    expect(page.locator("#timeline")).to_contain_text("probability by map")
    page.get_by_text("Name and notes").click()
    page.get_by_label("Name", exact=True).fill("Pilot")
    page.get_by_label("Notes").fill("lights off")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("h1")).to_have_text("Pilot")
    page.get_by_text("Share and download").click()
    project = download(page, page.get_by_role("link", name="Download the project file"))
    page.get_by_role("link", name="Library").click()
    page.get_by_label("Search names").fill("Lights")
    expect(page.locator("#library-list tbody tr")).to_have_count(1)
    page.locator("#library-list").get_by_role("button", name="Delete").click()
    expect(page.locator("#library-list")).to_have_text("Nothing matches.")
    page.locator("#library-bin").get_by_role("button", name="Undo").click()
    expect(page.locator("#library-list")).to_contain_text("Pilot")
    upload(page, ("pilot.dslproject", project))
    expect(page.locator("#item-shown-notes")).to_have_text("lights off")


@pytest.fixture
def other(tmp_path):
    with ExitStack() as running:
        yield lambda *options: running.enter_context(Server(tmp_path, "--workers", "1", *options))


def test_a_shared_server_shows_nothing_without_sign_in_but_a_linked_result(browser, other, tmp_path):
    (workspace := Workspace(tmp_path)).ensure_example()
    workspace.queue.cancel("example")  # fitting it would only hold this test up
    server = other("--allow-host", "lab.example")
    member, stranger = (browser.new_context(base_url=server.url).new_page() for _ in range(2))
    member.goto("/jobs")
    member.get_by_label("Secret").fill("not the secret")
    member.keyboard.press("Enter")
    expect(member.get_by_role("alert")).to_have_text("That is not the secret.")
    member.get_by_label("Secret").fill((tmp_path / "secret.txt").read_text())
    member.keyboard.press("Enter")
    expect(member.locator("h1")).to_have_text("Jobs")
    fitted(member)
    member.get_by_text("Share and download").click()
    member.get_by_role("button", name="Make a new link").click()
    link, result = member.locator("#item-link a").inner_text(), member.url
    stranger.goto(link)
    expect(stranger.get_by_role("heading", name="=1+1", exact=True)).to_be_visible()
    assert "five simulated rats" not in stranger.content()
    downloads = ("report.html", "project", "result.json", "tables.xlsx", "tables/animals.csv", "choices-1.csv")
    for address in ("/", "/_dash-layout", "/_dash-dependencies", result, *(f"{result}/{each}" for each in downloads)):
        assert (stranger.request.get(address).status, member.request.get(address).status) == (401, 200)
    for address in ("/_dash-update-component", "/upload", "/library/import", "/groups/example/sheet"):
        assert stranger.request.post(address, data={}).status == 401
    assert stranger.request.get(f"/shared/example.{link.rpartition('.')[2]}").status == 404
    assert stranger.request.get("/shared/example.").status == 404
    assert member.request.get("/", headers={"Host": "other.example"}).status == 400
    member.get_by_role("button", name="Withdraw the link").click()
    expect(member.locator("#item-link")).to_have_text("There is no link.")
    assert stranger.request.get(link).status == 404
    assert [stranger.request.post("/sign-in", form={"secret": "guess"}).status for _ in range(11)][-1] == 429


def test_the_demo_has_a_tour_and_changes_nothing(browser, other, tmp_path):
    page = browser.new_context(base_url=other("--demo").url).new_page()
    page.goto("/")
    upload(page, ("odd.csv", ODD.encode()))
    expect(page.locator(".upload-status")).to_contain_text("This is a demo")
    page.goto("/result/example")
    expect(page.locator("#overview .strip").first).to_be_visible()
    page.get_by_text("Name and notes").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator("#item-problem")).to_contain_text("This is a demo")
    page.goto("/")
    page.get_by_role("link", name="Next").click()
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.locator("#fit-problem")).to_contain_text("This is a demo")
    expect(page.locator("#tour")).to_contain_text("2 of 5")
    assert list(tmp_path.iterdir()) == []


def test_the_command_line_reports_from_files_and_from_a_project(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert (
        main(
            ["simulate", "--maze", "labyrinth", "--animals", "1", "--sessions", "1", "--paths", "300", "-o", "mice.csv"]
        )
        == 0
    )
    assert main(["report", "mice.csv", "--project", "mice.dslproject", "--tables", "mice.xlsx", "--workers", "1"]) == 0
    assert main(["report", "mice.dslproject", "-o", "again.html"]) == 0
    page.goto((tmp_path / "again.html").as_uri())
    expect(page.get_by_text("Dirichlet prior count 1")).to_be_visible()
    expect(page.locator(".js-plotly-plot").first).to_be_visible()
