import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import CHROMIUM, launch
from tests.server import Server

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH; install it, or set CHROMIUM to a Chrome program")
    with sync_playwright() as playwright:
        yield launch(playwright)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as started:
        yield started


@pytest.fixture(scope="session")
def context(browser, server):
    """One for all tests, so that scripts are fetched and compiled once."""
    context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 900})
    context.set_default_timeout(60_000)
    return context


@pytest.fixture
def page(context, server):
    """A page that must log no error and ask nothing of any other address."""
    page, faults, own = context.new_page(), [], (server.url, "blob:", "data:", "file:")
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
    yield page
    page.close()
    context.set_offline(False)
    assert faults == []
