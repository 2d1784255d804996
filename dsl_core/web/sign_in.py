"""Sign-in with one secret for the whole lab."""

import hashlib
import os
import secrets
import time
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

from flask import Flask, redirect, render_template_string, request, session
from flask.typing import ResponseReturnValue

from dsl_core.errors import InputError
from dsl_core.workspace.files import write_bytes

SHORTEST_SECRET = 12
MOST_FAILURES, FAILURE_SECONDS = 10, 60
OPEN_ENDPOINTS = ("sign_in", "routes.health", "sharing.shared")
OPEN_FILES = ("/assets/base.css", "/assets/components.css", "/assets/icon.svg")
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>Sign in · DSL Dashboard</title><link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/base.css"><link rel="stylesheet" href="/assets/components.css">
<main><form method="post" class="card sign-in"><h1>DSL Dashboard</h1>
<p class="muted">Whoever runs this server can give you its secret.</p>
{% if problem %}<p class="notice bad" role="alert">{{ problem }}</p>{% endif %}
<p><label>Secret <input name="secret" type="password" autocomplete="current-password" autofocus required></label></p>
<button class="primary">Sign in</button></form></main></html>"""


def secret_for(folder: Path) -> str:
    """From DSL_SECRET, or else one that is generated once and kept in the data folder."""
    file = folder / "secret.txt"
    if not os.environ.get("DSL_SECRET") and not file.exists():
        write_bytes(file, secrets.token_urlsafe(18).encode())
        file.chmod(0o600)
    return os.environ.get("DSL_SECRET") or file.read_text().strip()


def require_sign_in(server: Flask, secret: str) -> None:
    if len(secret) < SHORTEST_SECRET:
        raise InputError(f"The secret must have at least {SHORTEST_SECRET} characters.")
    # Derived from the secret, so that a restart keeps people signed in and a new secret signs everyone out.
    server.secret_key = hashlib.pbkdf2_hmac("sha256", secret.encode(), b"dsl-dashboard session", 300_000)
    server.config.update(
        SESSION_COOKIE_NAME="dsl", SESSION_COOKIE_SAMESITE="Lax", PERMANENT_SESSION_LIFETIME=timedelta(days=30)
    )
    failures: dict[str | None, list[float]] = defaultdict(list)

    @server.before_request
    def check_session() -> ResponseReturnValue | None:
        if session.get("signed_in") or request.endpoint in OPEN_ENDPOINTS or request.path in OPEN_FILES:
            return None
        if request.method == "GET" and "text/html" in request.headers.get("Accept", ""):
            session["wanted"] = "/" + request.full_path.lstrip("/\\\t\r\n ").removesuffix("?")
            return redirect("/sign-in")
        return {"problems": ["You are not signed in. Reload the page."]}, 401

    @server.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method == "GET":
            return render_template_string(PAGE)
        request.max_content_length = 10_000
        recent = failures[request.remote_addr]
        recent[:] = [each for each in recent if each > time.monotonic() - FAILURE_SECONDS]
        if len(recent) >= MOST_FAILURES:
            return render_template_string(PAGE, problem="Too many tries. Wait a minute."), 429
        if not secrets.compare_digest(request.form.get("secret", "").strip().encode(), secret.encode()):
            recent.append(time.monotonic())
            return render_template_string(PAGE, problem="That is not the secret.")
        session.permanent = session["signed_in"] = True
        return redirect(session.pop("wanted", "/"))
