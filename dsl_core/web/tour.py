"""The demo's guided tour: a line above each page, with a link to the next."""

from dash import Dash, Input, Output, dcc, html

from dsl_core.web import components as ui
from dsl_core.web.components import View

STEPS = {
    "/": "This demo shows simulated animals, and nothing in it can be changed. In a lab, you would drop files here.",
    "/dataset/example": "First check that the files were read rightly, and see how the animals did. Then press Fit.",
    "/result/example": "The timeline shows each session's strategy. Above it stands whether a switch is supported.",
    "/groups/example": "Here are all the animals together. With a group column, the groups are compared.",
    "/curiosity/example-mice": "Mice in a labyrinth get models of curiosity. Try the Download report button.",
}


def add_tour(app: Dash) -> View:
    @app.callback(Output("tour", "children"), Input("_pages_location", "pathname"))
    def show(path: str) -> View:
        order = list(STEPS)
        if path not in order:
            return [html.Span("This is a demo, with simulated animals."), ui.link_button("Start the tour", "/")]
        step = order.index(path) + 1
        onward = dcc.Link(
            "Next" if step < len(order) else "Start again", href=order[step % len(order)], className="button primary"
        )
        return [html.Span([html.Strong(f"Tour, {step} of {len(order)}. "), STEPS[path]]), onward]

    return html.Aside(id="tour", className="notice busy tour")
