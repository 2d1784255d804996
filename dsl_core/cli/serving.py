"""The command that starts the dashboard."""

from argparse import Namespace

from dsl_core.web.guards import Access
from dsl_core.web.server import serve_forever


def run_serve(options: Namespace) -> None:
    access = Access(options.host, tuple(options.allow_host), is_demo=options.demo)
    serve_forever(access, options.port, options.data_dir, options.workers, options.scheduler)
