"""The building blocks of pages. Text always goes in as children, so it is never read as markup."""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from functools import wraps
from itertools import groupby
from typing import Any

import plotly.graph_objects as go
from dash import Input, clientside_callback, dcc, html, set_props

from dsl_core.analysis.wording import Verdict
from dsl_core.errors import InputError
from dsl_core.figures.style import colour_of
from dsl_core.learning.structures import PAPER_NAMES, structure_named
from dsl_core.records.table import MAX_FILE_BYTES
from dsl_core.web.guards import MAX_REQUEST_BYTES

View = Any  # anything that Dash takes as children
SIZES = {"183": "183 mm", "120": "120 mm", "89": "89 mm"}  # two columns of a journal, one and a half, one
GRAPH_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def attributes(**named: object) -> dict[str, Any]:
    """For `data-` and `aria-` attributes, which are not Python names."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def go_to(address: str) -> None:
    """From a callback, go on to another page."""
    set_props("go-to", {"data": address})


def keep_in_address(**controls: str) -> None:
    """Mirror these controls' values in the address, by the given names, so that every view has a link."""
    script = f"(...values) => window.keepInAddress({json.dumps(list(controls))}, values)"
    clientside_callback(script, *(Input(each, "value") for each in controls.values()), prevent_initial_call=True)


def explained(layout: Callable[..., View]) -> Callable[..., View]:
    """Show an InputError in place of what could not be built."""

    @wraps(layout)
    def guarded(*arguments: Any, **named: Any) -> View:
        try:
            return layout(*arguments, **named)
        except InputError as error:
            return empty(
                "This cannot be shown", str(error), dcc.Link("Go to the home page", href="/", className="button")
            )

    return guarded


def refusable(title: str) -> Callable[[Callable[..., View]], Callable[..., View]]:
    """For the callback of a button: what stops its action becomes the callback's output."""

    def decorate(action: Callable[..., View]) -> Callable[..., View]:
        @wraps(action)
        def guarded(*arguments: Any) -> View:
            try:
                return action(*arguments)
            except InputError as error:
                return problems(title, str(error).splitlines())
            except OSError as error:
                return problems(title, [f"It could not be stored: {error.strerror}."])

        return guarded

    return decorate


def heading(title: View, about: View = None, *actions: View, simulated: bool = False) -> View:
    words = [
        html.H1([title, badge("Simulated data", "caution") if simulated else None]),
        html.P(about, className="muted"),
    ]
    return html.Div([html.Div(words), html.Div(list(actions), className="actions")], className="heading")


def flat(children: Iterable[View]) -> list[View]:
    """Dash fails on a list inside a list."""
    return [each for child in children for each in (flat(child) if isinstance(child, list) else [child])]


def card(title: str | None, *children: View, kind: str = "") -> View:
    return html.Section([html.H2(title) if title else None, *flat(children)], className=f"card {kind}")


def columns(*children: View, kind: str = "even") -> View:
    return html.Div(list(children), className=f"columns {kind}")


def badge(text: str, tone: str = "neutral") -> View:
    return html.Span(text, className=f"badge {tone}")


def hint(*children: View) -> View:
    return html.P(list(children), className="hint")


def folded(title: str, *children: View, **more: Any) -> View:
    return html.Details([html.Summary(title), *flat(children)], **more)


def empty(title: str, text: str, *actions: View) -> View:
    return html.Div([html.H2(title), html.P(text, className="muted"), *actions], className="card empty")


def waiting(text: str) -> View:
    return html.P([html.Span(className="spinner"), text], className="waiting", role="status")


def verdict(said: Verdict, *more: View) -> View:
    return html.Div([html.Strong(said.headline), html.P(said.detail), *more], className=f"notice {said.tone}")


def bullets(lines: Iterable[View]) -> View:
    return html.Ul([html.Li(line) for line in lines])


def problems(title: str, lines: Iterable[str], tone: str = "bad") -> View:
    return html.Div([html.Strong(title), bullets(lines)], className=f"notice {tone}", role="alert")


def table(header: Sequence[View], rows: Iterable[Sequence[View]], current: int | None = None) -> View:
    body = [
        html.Tr([html.Td(cell) for cell in row], className="current" if index == current else None)
        for index, row in enumerate(rows)
    ]
    head = html.Thead(html.Tr([html.Th(cell, scope="col") for cell in header]))
    return html.Div(html.Table([head, html.Tbody(body)]), className="scroll", tabIndex=0)


def chart(figure: go.Figure, name: str, how_to_read: str, **graph: Any) -> View:
    """A figure with its line of help and its downloads, which assets/figures.js makes in the browser."""
    buttons: list[View] = [
        html.Button(
            kind.upper(),
            className="small",
            **attributes(data_save=kind, aria_label=f"Download {name} as {kind.upper()}"),
        )
        for kind in ("svg", "png", "csv")
    ]
    sizes = [html.Option(text, value=width) for width, text in SIZES.items()]
    buttons = [html.Select(sizes, **attributes(aria_label=f"Width to save {name} at")), *buttons]
    drawn = dcc.Graph(figure=figure, config=GRAPH_CONFIG, style={"height": figure.layout.height}, **graph)
    caption = html.Figcaption([html.Span(how_to_read), html.Span(buttons, className="downloads")])
    return html.Figure([drawn, caption], **attributes(data_name=name))


def structure_label(name: str) -> View:
    return html.Span(
        [html.Span(className="swatch", style={"background": colour_of(name)}), name], className="structure"
    )


def structure_key(names: Iterable[str]) -> View:
    entries = [
        html.Li(
            [
                structure_label(name),
                html.Span(structure_named(name).plain),
                html.Span(_in_paper(name), className="muted"),
            ]
        )
        for name in names
    ]
    return html.Ul(entries, className="key")


def _in_paper(name: str) -> str:
    return f"In the paper: “{PAPER_NAMES[name]}”" if name in PAPER_NAMES else ""


def strip(timeline: Sequence[str], described: str) -> View:
    """A timeline small enough for a table cell."""
    runs = [html.Span(style={"flex": len(list(run)), "background": colour_of(name)}) for name, run in groupby(timeline)]
    return html.Span(runs, className="strip", role="img", title=described, **attributes(aria_label=described))


def field(label: str, control: View, help_text: str | None = None) -> View:
    return html.Div(
        [html.Label(label, htmlFor=_dom_id(control.id)), control, help_text and hint(help_text)], className="field"
    )


def _dom_id(identity: str | Mapping[str, str]) -> str:
    return identity if isinstance(identity, str) else json.dumps(identity, sort_keys=True, separators=(",", ":"))


def number_box(identity: Any, value: float | None, **more: Any) -> View:
    """Its range is checked on the server, where a message can say what is wrong."""
    return dcc.Input(id=identity, value=value, type="number", step="any", **more)


def choice(identity: Any, options: Mapping[Any, str], value: Any) -> View:
    listed = [{"label": label, "value": key} for key, label in options.items()]
    return dcc.Dropdown(listed, value, id=identity, clearable=False, searchable=len(options) > 12)


def tabs(identity: str, options: Mapping[Any, str], value: Any) -> View:
    listed = [{"label": label, "value": key} for key, label in options.items()]
    return dcc.RadioItems(listed, value, id=identity, inline=True, className="tabs")


def drop_zone(title: str, about: str, to: str = "/upload") -> View:
    """assets/upload.js sends the files, and shows progress and problems."""
    limits = attributes(data_to=to, data_file_limit=MAX_FILE_BYTES, data_total_limit=MAX_REQUEST_BYTES)
    zone = html.Button([html.Strong(title), html.Span(about, className="muted")], className="drop-zone", **limits)
    return html.Div([zone, html.Div(className="upload-status", role="status")])


def when(moment: float) -> str:
    return datetime.fromtimestamp(moment).strftime("%d %b %Y, %H:%M").lstrip("0")
