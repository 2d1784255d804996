import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, folder, *options):
        self.folder, self.options, self.port = folder, options, "0"
        self.start()

    def start(self):
        command = [sys.executable, Path(__file__).parents[2] / "app.py", "--port", self.port, "--data-dir", self.folder]
        self.process = subprocess.Popen([*command, *self.options], stdout=subprocess.PIPE, text=True)
        self.url, self.port = re.search(r"(http://[\d.]+:(\d+))", self.process.stdout.readline()).groups()

    def stop(self):
        self.process.terminate()
        self.process.communicate()


@pytest.fixture(scope="session")
def browser():
    program = os.environ.get("CHROMIUM") or next(
        filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
    )
    if not program and not os.environ.get("CI"):
        pytest.skip("Chromium is not on PATH; install it, or set CHROMIUM to a Chrome program")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=program, args=["--disable-background-networking", "--disable-gpu"]
        )


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    started = Server(tmp_path_factory.mktemp("data"))
    yield started
    started.stop()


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
