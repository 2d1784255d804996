"""The building blocks of pages. Text always goes in as children, so it is never read as markup."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from itertools import groupby
from typing import Any

import plotly.graph_objects as go
from dash import dcc, html

from dsl_core.figures.style import colour_of
from dsl_core.learning.structures import PAPER_NAMES, structure_named
from dsl_core.wording.verdicts import Verdict

View = Any  # anything that Dash takes as children
WIDTHS = ("183", "120", "89")  # mm: two columns of a journal, one and a half, one
GRAPH_CONFIG: Any = {"displayModeBar": False, "showSendToCloud": False, "responsive": True}


def attributes(**named: object) -> dict[str, Any]:
    """For `data-` and `aria-` attributes, which are not Python names."""
    return {name.replace("_", "-"): value for name, value in named.items()}


def heading(title: View, about: View = None, *buttons: View, simulated: bool = False) -> View:
    words = [
        html.H1([title, badge("Simulated data", "caution") if simulated else None]),
        html.P(about, className="muted"),
    ]
    return html.Div([html.Div(words), actions(*buttons)], className="heading")


def flat(children: Iterable[View]) -> list[View]:
    """Dash fails on a list inside a list."""
    return [each for child in children for each in (flat(child) if isinstance(child, list) else [child])]


def card(title: str | None, *children: View, kind: str = "") -> View:
    return html.Section([html.H2(title) if title else None, *flat(children)], className=f"card {kind}")


def columns(*children: View, kind: str = "even") -> View:
    return html.Div(list(children), className=f"columns {kind}")


def badge(text: str, tone: str = "neutral") -> View:
    return html.Span(text, className=f"badge {tone}")


def link_button(text: str, address: str, kind: str = "") -> View:
    return dcc.Link(text, href=address, className=f"button {kind}")


def download_button(text: str, address: str, kind: str = "") -> View:
    return html.A(text, href=address, className=f"button {kind}", download="")


def actions(*buttons: View) -> View:
    return html.Div(list(buttons), className="actions")


def story(sentences: Iterable[str]) -> View:
    return html.Div([html.P(each) for each in sentences], className="story")


def hint(*children: View) -> View:
    return html.P(list(children), className="hint")


def folded(title: str, *children: View, **more: Any) -> View:
    return html.Details([html.Summary(title), *flat(children)], **more)


def empty(title: str, text: str, *buttons: View) -> View:
    return html.Div([html.H2(title), html.P(text, className="muted"), *buttons], className="card empty")


def waiting(text: str) -> View:
    return html.P([html.Span(className="spinner"), text], className="waiting", role="status")


def verdict(said: Verdict, *more: View) -> View:
    return html.Div([html.Strong(said.headline), html.P(said.detail), *more], className=f"notice {said.tone}")


def bullets(lines: Iterable[View]) -> View:
    return html.Ul([html.Li(line) for line in lines])


def problems(title: str, lines: Iterable[str], tone: str = "bad") -> View:
    return html.Div([html.Strong(title), bullets(lines)], className=f"notice {tone}", role="alert")


def table(header: Sequence[View], rows: Iterable[Sequence[View]], current: int | None = None, most: int = 25) -> View:
    """With more than `most` rows it scrolls, and says so."""
    body = [
        html.Tr([html.Td(cell) for cell in row], className="current" if index == current else None)
        for index, row in enumerate(rows)
    ]
    head = html.Thead(html.Tr([html.Th(cell, scope="col") for cell in header]))
    is_long = len(body) > most
    whole = html.Div(html.Table([head, html.Tbody(body)]), className="scroll long" if is_long else "scroll", tabIndex=0)
    return (
        html.Div([whole, html.P(f"{len(body):,} rows: scroll for the rest.", className="hint more")])
        if is_long
        else whole
    )


def graph(figure: go.Figure, **more: Any) -> View:
    return dcc.Graph(figure=figure, config=GRAPH_CONFIG, style={"height": figure.layout.height}, **more)


def chart(figure: go.Figure, name: str, how_to_read: str, **more: Any) -> View:
    """A figure with its line of help and its downloads, which assets/figures.js makes in the browser."""
    sizes = [html.Option(f"{width} mm", value=width) for width in WIDTHS]
    downloads: list[View] = [html.Select(sizes, **attributes(aria_label=f"Width to save {name} at"))]
    for kind in ("svg", "png", "csv"):
        named = attributes(data_save=kind, aria_label=f"Download {name} as {kind.upper()}")
        downloads.append(html.Button(kind.upper(), className="small", **named))
    caption = html.Figcaption([html.Span(how_to_read), html.Span(downloads, className="downloads")])
    return html.Figure([graph(figure, **more), caption], **attributes(data_name=name))


def chart_card(title: str, figure: go.Figure, name: str, how_to_read: str, *more: View) -> View:
    return card(title, chart(figure, name, how_to_read), *more)


def structure_label(name: str) -> View:
    return html.Span(
        [html.Span(className="swatch", style={"background": colour_of(name)}), name], className="structure"
    )


def structure_key(names: Iterable[str]) -> View:
    def entry(name: str) -> View:
        in_paper = html.Span(f"In the paper: “{PAPER_NAMES[name]}”", className="muted") if name in PAPER_NAMES else None
        return html.Li([structure_label(name), html.Span(structure_named(name).plain), in_paper])

    return html.Ul(list(map(entry, names)), className="key")


def strip(timeline: Sequence[str], described: str) -> View:
    """A timeline small enough for a table cell."""
    runs = [html.Span(style={"flex": len(list(run)), "background": colour_of(name)}) for name, run in groupby(timeline)]
    return html.Span(runs, className="strip", role="img", title=described, **attributes(aria_label=described))


def when(moment: float) -> str:
    return datetime.fromtimestamp(moment).strftime("%d %b %Y, %H:%M").lstrip("0")
