"""The settings of a fit as a form, and back."""

from typing import Any

from dash import dcc, html

from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.settings import Settings
from dsl_core.analysis.wording import CARRY_OVERS
from dsl_core.inference.model import Search
from dsl_core.learning.rules import RULES
from dsl_core.learning.structures import structures_for
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.mazes.maps import MAPS
from dsl_core.mazes.maze import Maze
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


def form(maze: Maze) -> ui.View:
    if is_labyrinth(maze):
        return _curiosity_form()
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
        _structures(structures_for(maze), default.structures),
        html.H3("Model"),
        html.Div(main, className="fields"),
        html.H3("Search"),
        html.Div(search, className="fields"),
        ui.hint(
            "One starting point and no extra moves give the paper's plain algorithm, which can miss the best timeline."
        ),
    )


def _structures(offered: list[str], ticked: tuple[str, ...]) -> ui.View:
    def box(name: str) -> ui.View:
        return dcc.Checklist([name], [name] * (name in ticked), id={"setting": f"structure {name}"})

    maps = [kind for name, kind in MAPS.items() if f"drl-{name}" in offered]
    rules = [rule for name, rule in RULES.items() if f"{name}-place" in offered]
    rows = [[rule.plain.capitalize(), *(box(f"{rule.name}-{kind.name}") for kind in maps)] for rule in rules]
    return ui.table(["Learning rule", *(kind.plain.capitalize() for kind in maps)], rows)


def _curiosity_form() -> ui.View:
    trials = {"": "Automatic", "bout": "A bout", "reward": "From reward to reward"}
    layers = {"": "Automatic", "active": "The active port", "last-paid": "The last port that paid"}
    fields = [
        ui.field(
            "What to work out", ui.choice({"setting": "models_only"}, {0: "Everything", 1: "The four models only"}, 0)
        ),
        ui.field(
            "A trial is",
            ui.choice({"setting": "trial"}, trials, ""),
            "Automatic: a bout, unless there are several ports.",
        ),
        ui.field("With several ports, values go by", ui.choice({"setting": "layer"}, layers, "")),
        ui.field("Fit lapses that decay", ui.choice({"setting": "lapse"}, {0: "No", 1: "Yes"}, 0)),
        ui.field("Prior count of the world model", ui.number_box({"setting": "prior_count"}, 1)),
        ui.field("Seed", ui.number_box({"setting": "seed"}, 0)),
    ]
    return ui.folded("Fit settings", html.Div(fields, className="fields"))


def settings_from(given: dict[str, Any]) -> Settings | CuriositySettings:
    """`given` holds the value of each control, by the name in its id."""
    if "prior_count" in given:
        return CuriositySettings.checked("", {name: value for name, value in given.items() if value != ""})
    fields = {name: value for name, value in given.items() if name in Settings.model_fields}
    fields["structures"] = [
        each for name, value in given.items() if name.startswith("structure ") for each in value or ()
    ]
    return Settings.checked(
        "", fields | {"prior": given["prior"] or None, "search": {name: given[name] for name in Search.model_fields}}
    )
