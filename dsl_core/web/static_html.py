"""Dash components as plain HTML, so that a report is made of the same views as the pages."""

import re
from html import escape

import plotly.io

from dsl_core.web.components import View

NAMES = {"className": "class", "htmlFor": "for"}


def to_html(view: View) -> str:
    """Figures become placeholders that assets/report.js draws. Links become their text, as they lead nowhere offline."""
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
        props["style"] = ";".join(
            f"{re.sub('[A-Z]', lambda found: '-' + found[0].lower(), key)}:{value}" for key, value in style.items()
        )
    named = "".join(
        f' {NAMES.get(key, key)}="{escape(str(value))}"' for key, value in props.items() if value not in (None, False)
    )
    return f"<{kind.lower()}{named}>{children}</{kind.lower()}>"
