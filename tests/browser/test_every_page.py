import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.steps import finish, two_frames, upload
from tests.records import samples
from tests.records.test_lab_files import THEIRS

PAGES = {  # each with the last thing that it draws
    "/": ".drop-zone",
    "/library": "#library-list table",
    "/jobs": ".listed",
    "/groups": "table",
    "/simulate": "#second-parameters input",
    "/simulate-mice": "#simulate-mice",
    "/mazes": "#maze-preview .scatterlayer text",
    "/dataset/example": ".barlayer .point",
    "/result/example": "#maze .scatterlayer text",
    "/groups/example": ".boxlayer .points",
    "/result/none": ".empty",
    "/nowhere": ".empty",
}


def assert_usable(page):
    """On a laptop in the light, then on a phone in the dark."""
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width, scheme in ((1366, "light"), (375, "dark")):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(f"() => document.documentElement.scrollWidth <= {width}", timeout=5_000)
        found = Axe().run(page).response["violations"]
        assert [
            (each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")
        ] == []


@pytest.mark.parametrize("address", PAGES)
def test_a_page_fits_its_screen_and_axe_finds_nothing_serious(page, address):
    if "example" in address:
        page.goto("/result/example")
        finish(page)
    page.goto(address)
    expect(page.locator(PAGES[address]).first).to_be_attached()
    assert_usable(page)


def test_the_mapping_step_is_usable_and_its_choices_work_by_keyboard(page):
    page.goto("/")
    upload(page, ("ada.csv", samples.lines(THEIRS).encode()))
    expect(page.locator("#import-preview")).to_contain_text("Say what the label")
    assert_usable(page)
    page.get_by_role("button", name="Times are in").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_role("radio", name="Milliseconds")).to_be_focused()
    two_frames(page)  # Dash focuses the chosen option once more, a frame after the list opens
    page.keyboard.press("ArrowDown")
    expect(page.get_by_role("radio", name="Minutes")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Times are in")).to_have_accessible_description("Minutes")
