"""Any other address."""

import dash

from dsl_core.web import components as ui

dash.register_page(__name__, path="/404", title="Not found · DSL Dashboard")

layout = ui.empty("There is nothing at this address", "Check the link.", ui.link_button("Go to the home page", "/"))
