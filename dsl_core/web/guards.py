"""Keep other web sites from reading or driving the dashboard through a user's browser."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request

MAX_REQUEST_BYTES = 1_000_000_000
HEADERS = {
    # Dash and plotly need inline scripts and styles. Nothing may come from, or go to, another address.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'; form-action 'self'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def guard(server: Flask, host: str) -> None:
    server.config["MAX_CONTENT_LENGTH"] = MAX_REQUEST_BYTES

    @server.before_request
    def check_addresses() -> None:
        if is_loopback(host) and not is_loopback(urlsplit(f"//{request.host}").hostname or ""):
            abort(400, "This dashboard answers only at a loopback address, such as 127.0.0.1.")
        if request.origin and urlsplit(request.origin).netloc != request.host:
            abort(403, "Requests from other sites are refused.")

    @server.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(HEADERS)
        return response
