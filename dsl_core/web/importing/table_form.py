"""The mapping step's form, and the mapping that its values make."""

from typing import Any

from dash import dcc, html

from dsl_core.errors import InputError
from dsl_core.mazes.maze import Maze
from dsl_core.names import tidy
from dsl_core.records.cells import label_of
from dsl_core.records.guessing_columns import guess_roles, guess_unit
from dsl_core.records.guessing_labels import guess_labels, is_ours, meanings_for
from dsl_core.records.mapping import LEAVE_OUT, Mapping
from dsl_core.records.naming import guess_pattern
from dsl_core.records.survey import Survey
from dsl_core.records.vocabulary import LABELLED, OURS, TIMES, Role
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.components import View
from dsl_core.web.importing import common
from dsl_core.wording.phrases import counted

ROLES = {
    "subject": "Animal",
    "session": "Session or day",
    "trial": "Trial number",
    "place": "Place visited",
    "reward": "Reward",
    "time_s": "Time of arrival",
    "start": "Start of the path",
    "path": "Path taken",
    "duration_s": "Duration of the path",
    "leg1_s": "Duration of its first leg",
    "leg2_s": "Duration of its second leg",
    "node": "Labyrinth node",
    "bout": "Labyrinth bout",
    "goal": "Labyrinth goal",
    "trait": "Describes the animal",
    "unused": "Not used",
}
MEANINGS = {"1": "Rewarded", "0": "Not rewarded"}
FIRST_ROWS = 6
Chosen = dict[tuple[str, str], str | None]  # (role, the file's label): what it means


def first_mapping(survey: Survey, given: Mapping | None) -> Mapping:
    """The one given, if it has something to say of these columns; otherwise a guess."""
    if given and survey.columns.keys() & map(tidy, given.columns):
        rest: Role = "trait" if survey.has_header else "unused"
        said = {tidy(name): role for name, role in given.columns.items()}
        return given.model_copy(update={"columns": {name: said.get(name, rest) for name in survey.columns}})
    roles = guess_roles(survey)
    pattern = "{subject}" if "session" in roles.values() else guess_pattern(survey.names)
    # A guess may lack the unit, which a checked mapping may not.
    return Mapping.model_construct(columns=roles, time_unit=guess_unit(survey, roles), file_name=pattern)


def is_plain(survey: Survey, mapping: Mapping) -> bool:
    """Whether the files need a maze and nothing else."""
    is_ours = all(role == (name if name in OURS else "trait") for name, role in mapping.columns.items())
    return survey.needs_only_maze and is_ours and mapping.time_unit in (None, "s") and not mapping.labels


def columns_form(survey: Survey, mapping: Mapping) -> View:
    rows = list(zip(survey.rows[:FIRST_ROWS], *(column.cells for column in survey.columns.values()), strict=False))
    roles = [
        controls.field(survey.columns[name].heading, controls.choice({"column": at}, ROLES, mapping.columns[name]))
        for at, name in enumerate(survey.columns)
    ]
    unit = controls.choice("import-unit", common.UNITS, mapping.time_unit)
    by_rule = dcc.Checklist(
        {"yes": "There is no reward column: work rewards out from the maze's rule"},
        ["yes"] * mapping.reward_by_rule,
        id="import-by-rule",
    )
    pattern = controls.text_box("import-pattern", mapping.file_name)
    return [
        ui.table(["Row", *(column.heading for column in survey.columns.values())], rows),
        html.H3("What each column holds"),
        controls.fields(*roles),
        html.Div(
            controls.field("Times are in", unit, "The unit changes the fit, so check it."), id="import-unit-field"
        ),
        html.Div(by_rule, id="import-by-rule-field"),
        html.Div(
            [controls.field("What the file's name says", pattern, common.PATTERN_HELP), html.Div(id="import-names")],
            id="import-pattern-field",
        ),
    ]


def labels_form(survey: Survey, roles: list[str], maze: Maze, chosen: Chosen) -> View:
    """For each column that has a label other than ours, a choice for every one of its labels."""
    parts = []
    for at, (column, role) in enumerate(zip(survey.columns.values(), roles, strict=True)):
        labels = (column.labels or {}) if role in LABELLED else {}
        if any((role, label) in chosen or not is_ours(label, role, maze) for label in labels):
            parts += [
                html.H3(f"{column.heading}: {ROLES[role].lower()}"),
                _label_fields(at, role, labels, maze, chosen),
            ]
    about = ui.hint("These are guesses. Check each against the maze.")
    return ui.card("What the labels mean", about, parts) if parts else None


def _label_fields(column: int, role: str, counts: dict[str, int], maze: Maze, chosen: Chosen) -> View:
    options = {each: MEANINGS[each] if role == "reward" else each for each in meanings_for(role, maze)}
    options[LEAVE_OUT] = "Omitted trial: leave the row out"
    fields = []
    for label, guess in guess_labels(counts, role, maze).items():
        identity = {"of": column, "role": role, "label": list(counts).index(label)}
        value = chosen[role, label] if chosen.get((role, label)) in options else guess
        name = f"“{label}”" if label else "Empty"
        fields.append(
            controls.field(f"{name} ({counted(counts[label], 'row')})", controls.choice(identity, options, value))
        )
    return controls.fields(*fields)


def chosen_in(survey: Survey, ids: list[dict[str, Any]], values: list[str | None]) -> Chosen:
    labels = [list(column.labels or ()) for column in survey.columns.values()]
    return {(each["role"], labels[each["of"]][each["label"]]): value for each, value in zip(ids, values, strict=True)}


def chosen_by(labels: dict[str, dict[str, str]]) -> Chosen:
    return {(role, label_of(label)): ours for role, each in labels.items() for label, ours in each.items()}


def mapping_from(survey: Survey, maze: Maze, form: dict[str, Any]) -> Mapping:
    roles, labels = set(form["roles"]), dict[str, dict[str, str]]()
    chosen = chosen_in(survey, form["label_ids"], form["labels"])
    unsaid = [f"Say what the label '{label}' means." for (_, label), ours in chosen.items() if ours is None]
    if not roles & {"place", "path", "node"}:
        unsaid.append("Say which column holds the place visited, or the path taken.")
    if "path" in roles and "start" not in roles:
        unsaid.append("Say which column holds the start of each path.")
    if "reward" not in roles and not form["by_rule"]:
        unsaid.append("Say which column holds the reward, or let the maze's rule pay.")
    if unsaid:
        raise InputError("\n".join(unsaid))
    for (role, label), ours in chosen.items():
        labels.setdefault(role, {})[label] = str(ours)
    fields = {
        "columns": dict(zip(survey.columns, form["roles"], strict=True)),
        "headerless": None if survey.has_header else len(survey.columns),
        "labels": labels,
        "time_unit": form["unit"] if roles & set(TIMES) else None,
        "file_name": form["pattern"] or "{subject}",
        "reward_by_rule": "reward" not in roles,
        "maze": maze,
    }
    mapping = Mapping.checked("The mapping", fields)
    return Mapping(maze=maze) if is_plain(survey, mapping) else mapping
