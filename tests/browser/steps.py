"""What a user does on any page."""

import os
import re
import shutil

from playwright.sync_api import expect

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, PROGRAMS)), None)


def launch(playwright):
    return playwright.chromium.launch(
        executable_path=CHROMIUM, args=["--disable-background-networking", "--disable-gpu"]
    )


def upload(page, *files):
    """Each file is a path, or a name and its content."""
    with page.expect_file_chooser() as chooser:
        page.locator(".drop-zone").click()
    chooser.value.set_files(
        [
            {"name": each[0], "mimeType": "text/csv", "buffer": each[1]} if isinstance(each, tuple) else each
            for each in files
        ]
    )


def two_frames(page):
    page.evaluate("() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def settle(page):
    """Wait for the server's answers, which may replace what is about to be used."""
    two_frames(page)
    expect(page.locator("._dash-loading-callback")).to_have_count(0)
    two_frames(page)


def choose(page, label, option):
    settle(page)
    page.locator(".field:visible", has=page.get_by_text(label, exact=True)).locator("button").first.click()
    page.locator(".dash-dropdown-option", has_text=re.compile(f"^{re.escape(option)}$")).click()


def fit(page):
    page.get_by_role("button", name="Fit", exact=True).click()
    page.wait_for_url("**/result/*")


def finish(page):
    expect(page.locator("#job-status")).to_have_text("Done", timeout=900_000)  # workers yield to all else


def download(page, control):
    with page.expect_download() as started:
        control.click()
    return started.value.path().read_bytes()
