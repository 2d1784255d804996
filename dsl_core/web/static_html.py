"""Dash components as plain HTML, so that a report is made of the same views as the pages."""

from html import escape

import plotly.io
from plotly.offline import get_plotlyjs

from dsl_core.web.components import View
from dsl_core.web.context import ROOT

NAMES = {"className": "class", "htmlFor": "for"}


def document(title: str, view: View) -> str:
    """A whole page, with its styles and scripts inside it."""

    def assets(*names: str) -> str:
        return "".join((ROOT / "assets" / name).read_text(encoding="utf-8") for name in names)

    return f"""<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'unsafe-inline' data: blob:">
<title>{escape(title)}</title><link rel="icon" href="data:,"><style>{assets("base.css", "components.css")}</style>
<main class="report">{to_html(view)}</main>
<script>{get_plotlyjs()}</script><script>{assets("figures.js", "report.js")}</script>"""


def to_html(view: View) -> str:
    """Figures become places that assets/report.js draws in. Links become text, as they lead nowhere offline."""
    if view is None or isinstance(view, bool):
        return ""
    if isinstance(view, list | tuple):
        return "".join(map(to_html, view))
    if not hasattr(view, "to_plotly_json"):
        return escape(str(view))
    kind, props = view.to_plotly_json()["type"], view.to_plotly_json()["props"]
    if kind == "Graph":
        figure = escape(plotly.io.to_json(props["figure"], validate=False), quote=False).replace("'", "&#39;")
        return f"<div data-figure='{figure}' style='height:{props['style']['height']}px'></div>"
    children = to_html(props.pop("children", None))
    if kind == "Link":
        return children
    if style := props.get("style"):
        props["style"] = ";".join(f"{key}:{value}" for key, value in style.items())
    named = "".join(
        f' {NAMES.get(key, key)}="{escape(str(value))}"' for key, value in props.items() if value not in (None, False)
    )
    return f"<{kind.lower()}{named}>{children}</{kind.lower()}>"
