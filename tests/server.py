"""A real server on loopback."""

import re
import subprocess
import sys
import time
from pathlib import Path

APP = Path(__file__).parents[1] / "app.py"


class Server:
    def __init__(self, folder, *options):
        self.folder, self.options, self.port = folder, options, "0"
        self.start()

    def start(self):
        """Again on the same port, after it has been stopped."""
        command = [sys.executable, APP, "--port", self.port, "--data-dir", self.folder, *self.options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.url, self.port = re.search(r"(http://[\d.]+:(\d+))", self.process.stdout.readline()).groups()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def wait_for_jobs(workspace, seconds=600):
    wait_for(lambda: not workspace.queue.latest(0), seconds)
