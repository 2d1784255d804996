import pytest
from playwright.sync_api import expect

from tests.browser.steps import choose, download, finish, fit, upload


@pytest.mark.real_data
def test_the_lesion_cohort_from_upload_to_a_comparison(page, shared):
    page.goto("/")
    upload(page, shared / "data/alternation/sixarm-lesion.csv")
    expect(page.get_by_text("paid for visiting arm2, arm3, arm4, arm3")).to_be_visible()
    page.locator("#import-read").click()
    page.get_by_text("Fit settings", exact=True).click()
    choose(page, "What to work out", "Timeline only")
    fit(page)
    finish(page)
    expect(page.locator("#timeline")).to_contain_text("Inbound errors")
    assert download(page, page.get_by_role("link", name="Download every choice")).count(b"\nan0,") == 1284
    page.get_by_role("link", name="Compare groups").click()
    expect(page.get_by_role("row", name="Reward rate")).to_contain_text("Not clear39, 460.688, 0.725")
    choose(page, "Group by", "Sex")
    expect(page.get_by_role("heading", name="Every comparison")).to_contain_text("male")
    upload(page, ("sheet.csv", ("subject,room\n" + "".join(f"an{at},room {at % 2}\n" for at in range(80))).encode()))
    expect(page.get_by_text("Left out for having no room: 5 animals.")).to_be_visible()


def test_a_maze_is_built_from_moves_and_fitted_with_ticked_structures(page):
    visits = ["start", "left", "start", "far", "start", "right"] * 6
    rows = "".join(f"m,{at // 12},{place},{int(place == 'left')}\n" for at, place in enumerate(visits))
    page.goto("/")
    upload(page, ("mine.csv", f"subject,session,place,reward\n{rows}".encode()))
    page.get_by_role("link", name="build it").click()
    page.get_by_label("Move 4 from").fill("far")
    page.get_by_label("Move 4 to").fill("junction")
    expect(page.locator("#maze-preview")).to_contain_text("far")
    choose(page, "Places that can hold a reward", "far")
    page.keyboard.press("Escape")
    expect(page.locator("#maze-preview")).to_contain_text("12 paths")
    page.get_by_role("button", name="Save this maze").click()
    page.locator("#import-read").click()
    page.get_by_text("Fit settings", exact=True).click()
    page.get_by_text("habit-two-origins").click()
    page.get_by_label("Episodes in a block").fill("2")
    fit(page)
    finish(page)
    expect(page.locator("#parameters")).to_contain_text("habit-two-origins")
    expect(page.locator("#part-summary")).to_contain_text("block")


@pytest.mark.real_data
def test_nineteen_mice_from_upload_to_rewarded_against_unrewarded(page, shared):
    page.goto("/")
    upload(page, *(each for each in sorted((shared / "data/labyrinth").iterdir()) if each.stem not in ("D6", "D9a")))
    page.get_by_text("Fit settings", exact=True).click()
    choose(page, "What to work out", "The four models only")
    page.get_by_role("button", name="Fit", exact=True).click()
    finish(page)
    page.locator("#node-measure").get_by_text("Uncertainty").click()
    expect(page.locator("#labyrinth")).to_contain_text("Uncertainty at each node")
    page.get_by_role("link", name="Compare groups").click()
    expect(page.get_by_text("Between rewarded (10) and unrewarded (9)")).to_be_visible()
    expect(page.get_by_role("row", name="Combined", exact=False).first).to_contain_text("1.06")


def test_simulated_mice_show_what_came_back(page):
    page.goto("/simulate-mice")
    page.get_by_label("Mice in each cohort").fill("1")
    page.get_by_label("Sessions", exact=True).fill("3")
    page.get_by_role("button", name="Simulate and fit").click()
    finish(page)
    expect(page.get_by_text("The generating model was chosen for 2 of 2")).to_be_visible()
    expect(page.get_by_text("What was driving it")).to_be_visible()
