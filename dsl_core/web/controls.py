"""The controls of forms, each with a name that a screen reader can say."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from dash import dcc, html

from dsl_core.records.table import MAX_FILE_BYTES
from dsl_core.web.components import View, attributes, hint
from dsl_core.web.guards import MAX_REQUEST_BYTES

Options = Mapping[Any, str] | Sequence[str]  # labels by value, or values that are their own labels


def field(label: str, control: View, help_text: str | None = None) -> View:
    return html.Div(
        [html.Label(label, htmlFor=_dom_id(control.id)), control, help_text and hint(help_text)], className="field"
    )


def fields(*children: View) -> View:
    return html.Div(list(children), className="fields")


def unlabelled(name: str, control: View) -> View:
    """For a control whose place in a table says what it is: only a screen reader is told."""
    return html.Label([html.Span(name, className="unseen"), control])


def _dom_id(identity: str | Mapping[str, str]) -> str:
    return identity if isinstance(identity, str) else json.dumps(identity, sort_keys=True, separators=(",", ":"))


def number_box(identity: Any, value: float | None, **more: Any) -> View:
    """Its range is checked on the server, where a message can say what is wrong."""
    return dcc.Input(id=identity, value=value, type="number", step="any", **more)


def text_box(identity: Any, value: str, **more: Any) -> View:
    return dcc.Input(id=identity, value=value, type="text", debounce=0.4, **more)


def options_of(labels: Options) -> list[Any]:
    pairs = labels.items() if isinstance(labels, Mapping) else ((each, each) for each in labels)
    return [{"label": label, "value": key} for key, label in pairs]


def choice(identity: Any, options: Options, value: Any) -> View:
    return dcc.Dropdown(options_of(options), value, id=identity, clearable=False, searchable=len(options) > 12)


def tabs(identity: str, options: Options, value: Any) -> View:
    return dcc.RadioItems(options_of(options), value, id=identity, inline=True, className="tabs")


def slider(identity: str, names: Sequence[object], position: int) -> View:
    """Its value counts from 1."""
    marks: Any = {at: str(names[at - 1]) for at in (1, len(names))}
    return dcc.Slider(1, len(names), 1, value=position, marks=marks, id=identity, allow_direct_input=False)


def drop_zone(title: str, about: str, to: str = "/upload") -> View:
    """assets/upload.js sends the files, and shows progress and problems."""
    limits = attributes(data_to=to, data_file_limit=MAX_FILE_BYTES, data_total_limit=MAX_REQUEST_BYTES)
    zone = html.Button([html.Strong(title), html.Span(about, className="muted")], className="drop-zone", **limits)
    return html.Div([zone, html.Div(className="upload-status", role="status")])
