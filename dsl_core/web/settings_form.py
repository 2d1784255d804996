"""The settings of a fit as a form, and back."""

from typing import Any

from dash import dcc, html

from dsl_core.analysis.settings import Settings
from dsl_core.analysis.wording import CARRY_OVERS
from dsl_core.inference.model import Search
from dsl_core.learning.rules import RULES
from dsl_core.mazes.maps import MAPS
from dsl_core.web import components as ui

SEARCH_FIELDS = {
    "starts": "Starting points",
    "particles": "Particles",
    "look_ahead": "Look-ahead",
    "extra_moves": "Extra moves",
}
PRIORS = {
    "": "Automatic",
    "paper": "The paper's",
    "restaurant": "Plain restaurant process",
    "sticky": "Sticky Markov chain",
}


def form() -> ui.View:
    default = Settings()
    carry_overs = {"both": "Try both ways"} | {
        name: f"{name.capitalize()}: {text}" for name, text in CARRY_OVERS.items()
    }
    main = [
        ui.field("Learning while not in use", ui.choice({"setting": "carry_over"}, carry_overs, default.carry_over)),
        ui.field(
            "What to work out",
            ui.choice({"setting": "timeline_only"}, {0: "Timeline and all checks", 1: "Timeline only"}, 0),
        ),
        ui.field(
            "How strategies follow each other",
            ui.choice({"setting": "prior"}, PRIORS, ""),
            "Automatic: the paper's prior for its four strategies, else sticky.",
        ),
        ui.field(
            "Episodes in a block",
            ui.number_box({"setting": "block_episodes"}, None),
            "Lets the strategy change within a session. Empty: whole sessions.",
        ),
        ui.field(
            "Reward size", ui.number_box({"setting": "reward_size"}, default.reward_size), "The paper's fits need 5."
        ),
        ui.field("Fit the reward size", ui.choice({"setting": "fit_reward_size"}, {0: "No", 1: "Yes"}, 0)),
        ui.field("Seed", ui.number_box({"setting": "seed"}, default.seed), "The same seed gives the same result."),
    ]
    search = [
        ui.field(label, ui.number_box({"setting": name}, getattr(default.search, name)))
        for name, label in SEARCH_FIELDS.items()
    ]
    return ui.folded(
        "Fit settings",
        html.H3("Strategies to tell apart"),
        ui.hint(
            "Rows are learning rules, columns are maps. The paper's four are ticked; more are slower and harder to tell apart."
        ),
        _structures(default.structures),
        html.H3("Model"),
        html.Div(main, className="fields"),
        html.H3("Search"),
        html.Div(search, className="fields"),
        ui.hint(
            "One starting point and no extra moves give the paper's plain algorithm, which can miss the best timeline."
        ),
    )


def _structures(ticked: tuple[str, ...]) -> ui.View:
    def box(name: str) -> ui.View:
        return dcc.Checklist([name], [name] * (name in ticked), id={"setting": f"structure {name}"})

    rows = [[rule.plain.capitalize(), *(box(f"{name}-{kind}") for kind in MAPS)] for name, rule in RULES.items()]
    return ui.table(["Learning rule", *(kind.plain.capitalize() for kind in MAPS.values())], rows)


def settings_from(given: dict[str, Any]) -> Settings:
    """`given` holds the value of each control, by the name in its id."""
    fields = {name: value for name, value in given.items() if name in Settings.model_fields}
    fields["structures"] = [
        each for name, value in given.items() if name.startswith("structure ") for each in value or ()
    ]
    return Settings.checked(
        "", fields | {"prior": given["prior"] or None, "search": {name: given[name] for name in Search.model_fields}}
    )
