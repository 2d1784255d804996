"""Run the dashboard and its workers until interrupted."""

import logging
import signal
from contextlib import suppress
from pathlib import Path

from waitress.server import create_server

from dsl_core.errors import InputError
from dsl_core.web.factory import create_app
from dsl_core.web.guards import MAX_REQUEST_BYTES, is_loopback
from dsl_core.workspace.workers import workers_for
from dsl_core.workspace.workspace import Workspace

THREADS = 8


def serve_forever(host: str, port: int, data_dir: Path | None, workers: int | None) -> None:
    workspace = Workspace(data_dir)
    workspace.ensure_example()
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns whenever two requests overlap
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), workers_for(workspace, workers):
        app = create_app(workspace, host)
        try:
            server = create_server(
                app.server, host=host, port=port, threads=THREADS, max_request_body_size=MAX_REQUEST_BYTES
            )
        except (OSError, ValueError, OverflowError) as error:
            raise InputError(
                f"Cannot listen on {host}, port {port}: {error}. Choose another --port or --host."
            ) from None
        address = f"[{host}]" if ":" in host else host
        print(f"DSL Dashboard is at http://{address}:{getattr(server, 'effective_port', port)}  (Ctrl+C stops it)")
        print(f"Data is kept in {workspace.folder}", flush=True)
        if not is_loopback(host):
            print("Anyone who can reach this address can read and add data.", flush=True)
        server.run()
