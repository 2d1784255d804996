"""What the pages' callbacks have in common."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from dash import Input, clientside_callback, ctx, set_props

from dsl_core.errors import InputError
from dsl_core.web.components import View, empty, link_button, problems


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
            return empty("This cannot be shown", str(error), link_button("Go to the home page", "/"))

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


def pressed() -> Any:
    """The id of the button that set the callback off, or None. Other inputs may have changed along with it."""
    clicks = (each["prop_id"] for each in ctx.triggered if each["prop_id"].endswith("n_clicks") and each["value"])
    return ctx.triggered_prop_ids.get(next(clicks, ""))


def values_by(key: str) -> dict[str, Any]:
    """The values of the callback's `State({key: ALL}, "value")`, each by the name in its control's id."""
    listed = (state for states in ctx.states_list if isinstance(states, list) for state in states)
    return {state["id"][key]: state.get("value") for state in listed if key in state["id"]}
