"""A real server on loopback, and the requests that a browser makes of it."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from urllib.request import Request, urlopen

APP = Path(__file__).parents[1] / "app.py"


class Server:
    def __init__(self, folder: Path, *options: str) -> None:
        command = [sys.executable, str(APP), "--port", "0", "--data-dir", str(folder), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        assert self.process.stdout
        found = re.search(r"http://\S+", self.process.stdout.readline())
        assert found, "the server did not start"
        self.url = found[0]

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()

    def page(self, path: str) -> str:
        """What the server sends to draw a page."""
        body = {
            "output": ".._pages_content.children..._pages_store.data..",
            "outputs": [{"id": "_pages_content", "property": "children"}, {"id": "_pages_store", "property": "data"}],
            "inputs": [
                {"id": "_pages_location", "property": name, "value": value}
                for name, value in (("pathname", path), ("search", ""))
            ],
            "changedPropIds": ["_pages_location.pathname"],
        }
        request = Request(
            f"{self.url}/_dash-update-component", json.dumps(body).encode(), {"Content-Type": "application/json"}
        )
        with urlopen(request, timeout=60) as answer:
            return answer.read().decode()


def wait_until(condition: Callable[[], object], seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.05)
