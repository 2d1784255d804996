"""Run the dashboard and its workers until interrupted."""

import logging
import os
import signal
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from waitress.server import create_server

from dsl_core.errors import InputError
from dsl_core.web.factory import create_app
from dsl_core.web.guards import MAX_REQUEST_BYTES, Access
from dsl_core.web.sign_in import secret_for
from dsl_core.workspace.workers import workers_for
from dsl_core.workspace.workspace import Workspace

THREADS = 8
CONNECTIONS = 400  # each browser keeps up to six open, so waitress's own 100 would not serve twenty people


def serve_forever(access: Access, port: int, data_dir: Path | None, workers: int | None, scheduler: str | None) -> None:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever two requests overlap
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        # A demo has a folder of its own, so that it can never show real data.
        workspace = Workspace(Path(stack.enter_context(TemporaryDirectory())) if access.is_demo else data_dir)
        workspace.ensure_example()
        if access.is_demo:
            workspace.ensure_mice_example()
        if access.is_shared:
            access = replace(access, secret=secret_for(workspace.folder))
        stack.enter_context(workers_for(workspace, workers, scheduler))
        app, host = create_app(workspace, access), access.host
        try:
            limits: dict[str, Any] = {"connection_limit": CONNECTIONS, "max_request_body_size": MAX_REQUEST_BYTES}
            server = create_server(app.server, host=host, port=port, threads=THREADS, **limits)
        except (OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
            ) from None
        _announce(access, getattr(server, "effective_port", port), workspace.folder)
        server.run()


def _announce(access: Access, port: int, folder: Path) -> None:
    host = f"[{access.host}]" if ":" in access.host else access.host
    lines = [
        f"DSL Dashboard is at http://{host}:{port}  (Ctrl+C stops it)",
        "This is a demo: it shows the examples only." if access.is_demo else f"Data is kept in {folder}",
    ]
    if access.is_shared:
        secret = "the one in DSL_SECRET" if os.environ.get("DSL_SECRET") else access.secret
        lines.append(f"Sign in with the secret: {secret}")
    print(*lines, sep="\n", flush=True)
