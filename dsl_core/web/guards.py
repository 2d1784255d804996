"""Who may ask what. Every request passes here: pages, callbacks, uploads and downloads alike."""

import socket
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from flask.typing import ResponseReturnValue

from dsl_core.web.sign_in import require_sign_in
from dsl_core.workspace.files import READ_ONLY, READ_ONLY_REASON

MAX_REQUEST_BYTES = 1_000_000_000
HEADERS = {
    # Dash and plotly need inline scripts and styles. Nothing may come from, or go to, another address.
    "Content-Security-Policy": (
        "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'; form-action 'self'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


@dataclass(frozen=True)
class Access:
    host: str = "127.0.0.1"  # the address listened on
    names: tuple[str, ...] = ()  # other names that it is reached by, as through a proxy
    secret: str = ""
    is_demo: bool = False

    @property
    def is_shared(self) -> bool:
        return not is_loopback(self.host) or bool(self.names)

    def answers_to(self, name: str) -> bool:
        """A name that another site controls could be pointed at this machine. A bare address cannot."""
        own = {each.lower() for each in (self.host, socket.gethostname(), *self.names)}
        return is_loopback(name) or (self.is_shared and (name in own or _is_address(name)))


def _is_address(host: str) -> bool:
    try:
        return bool(ip_address(host))
    except ValueError:
        return False


def is_loopback(host: str) -> bool:
    return ip_address(host).is_loopback if _is_address(host) else host == "localhost"


def guard(server: Flask, access: Access) -> None:
    server.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES

    @server.before_request
    def check_addresses() -> None:
        if not access.answers_to(urlsplit(f"//{request.host}").hostname or ""):
            abort(400, "This dashboard does not answer to that name. Start it with --allow-host NAME if it should.")
        if request.origin and request.origin.partition("://")[2] != request.host:
            abort(403, "Requests from other sites are refused.")

    if access.is_shared:
        require_sign_in(server, access.secret)

    @server.before_request
    def keep_demo_unchanged() -> ResponseReturnValue | None:
        READ_ONLY.set(access.is_demo)
        is_upload = request.method != "GET" and request.path not in ("/_dash-update-component", "/sign-in")
        return {"problems": [READ_ONLY_REASON]} if access.is_demo and is_upload else None

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response
