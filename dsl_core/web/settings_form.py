"""The settings of a fit as a form, and back."""

from typing import Any

from dash import dcc, html

from dsl_core.analysis.curiosity.settings import CuriositySettings
from dsl_core.analysis.settings import Settings
from dsl_core.inference.model import Search
from dsl_core.learning.rules import RULES
from dsl_core.learning.structures import structures_for
from dsl_core.mazes.labyrinth import is_labyrinth
from dsl_core.mazes.maps import MAPS
from dsl_core.mazes.maze import Maze
from dsl_core.values import Value
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.components import View
from dsl_core.wording.phrases import CARRY_OVERS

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
CARRY_OVER_OPTIONS = {name: f"{name.capitalize()}: {text}" for name, text in CARRY_OVERS.items()}
YES_OR_NO = {0: "No", 1: "Yes"}


def _choice(name: str, label: str, options: dict[Any, str], about: str | None = None) -> View:
    """The first option is the default."""
    return controls.field(label, controls.choice({"setting": name}, options, next(iter(options))), about)


def _number(defaults: Value, name: str, label: str, about: str | None = None) -> View:
    return controls.field(label, controls.number_box({"setting": name}, getattr(defaults, name)), about)


def form(maze: Maze) -> View:
    return ui.folded("Fit settings", _for_curiosity() if is_labyrinth(maze) else _for_timelines(maze))


def _for_timelines(maze: Maze) -> View:
    default, carry_overs = Settings(), {"both": "Try both ways"} | CARRY_OVER_OPTIONS
    blocks = "To see changes within a session: cut it into blocks of so many episodes. Empty: whole sessions."
    main = controls.fields(
        _choice("timeline_only", "What to work out", {0: "Timeline and all checks", 1: "Timeline only"}),
        _number(default, "block_episodes", "Episodes in a block", blocks),
        _number(default, "seed", "Seed", "The same seed gives the same result."),
    )
    advanced = controls.fields(
        _choice("carry_over", "Learning while not in use", carry_overs),
        _choice("prior", "How strategies follow each other", PRIORS),
        _number(default, "reward_size", "Reward size", "The paper's fits need 5."),
        _choice("fit_reward_size", "Fit the reward size", YES_OR_NO),
        *(_number(default.search, name, label) for name, label in SEARCH_FIELDS.items()),
    )
    plain = "One starting point and no extra moves are the paper's plain algorithm, which can miss the best fit."
    return [
        main,
        html.H2("Strategies to tell apart"),
        ui.hint("The paper's four are ticked. More are slower to fit, and harder to tell apart."),
        _structures(structures_for(maze), default.structures),
        ui.folded("Advanced: rarely needs changing", advanced, ui.hint(plain)),
    ]


def _structures(offered: list[str], ticked: tuple[str, ...]) -> View:
    def box(name: str) -> View:
        return dcc.Checklist([name], [name] * (name in ticked), id={"setting": f"structure {name}"})

    maps = [kind for name, kind in MAPS.items() if f"drl-{name}" in offered]
    rules = [rule for name, rule in RULES.items() if f"{name}-place" in offered]
    rows = [[rule.plain.capitalize(), *(box(f"{rule.name}-{kind.name}") for kind in maps)] for rule in rules]
    return ui.table(["Learning rule", *(kind.plain.capitalize() for kind in maps)], rows)


def _for_curiosity() -> View:
    default = CuriositySettings()
    trials = {"": "Automatic", "bout": "A bout", "reward": "From reward to reward"}
    layers = {"": "Automatic", "active": "The active port", "last-paid": "The last port that paid"}
    return controls.fields(
        _choice("models_only", "What to work out", {0: "Everything", 1: "The four models only"}),
        _choice("trial", "A trial is", trials, "Automatic: a bout, unless there are several ports."),
        _choice("layer", "With several ports, values go by", layers),
        _choice("lapse", "Fit lapses that decay", YES_OR_NO),
        _number(default, "prior_count", "Prior count of the world model"),
        _number(default, "seed", "Seed"),
    )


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
