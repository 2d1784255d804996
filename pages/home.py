"""What is this? One click shows an example; a drop zone takes my files."""

import dash
from dash import dcc, html

from dsl_core.learning.structures import PAPER_STRUCTURES
from dsl_core.web import components as ui
from dsl_core.web import controls
from dsl_core.web.components import View
from dsl_core.web.context import workspace
from dsl_core.wording.phrases import counted

dash.register_page(__name__, path="/", title="DSL Dashboard")

LATEST = 8
COLUMNS = [
    ("subject", "The animal's name. Without it, the file's name is used."),
    ("session", "A number, a date, or a name such as Day 3."),
    ("reward", "1 or 0."),
    ("place, time_s", "For visits: where it arrived and, optionally, when, in seconds."),
    ("start, path", "For paths: LF or RF; and good, shortcut, loop, v, inverse, inverted_loop or other."),
    (
        "duration_s, leg1_s, leg2_s",
        "For paths, optionally: seconds for the whole path, or for each of its two choices.",
    ),
    ("any other", "Describes the animal, such as its group or sex."),
]


def layout(**_: str) -> View:
    pitch = html.Div(
        [
            html.H1("How was your animal solving the maze?"),
            html.P(
                "See which learning rule and which internal map it used in each session, when that changed, "
                "and how sure you can be. Nothing is sent to the internet.",
                className="lead",
            ),
            ui.link_button("See an example", "/result/example", "primary"),
            ui.hint(
                "Five simulated rats, already fitted. Or see ",
                dcc.Link("simulated mice in a labyrinth", href="/curiosity/example-mice"),
                ", which are fitted on your first visit.",
            ),
        ]
    )
    upload = ui.card(
        "Start with your own data",
        controls.drop_zone(
            "Drop your files here", "or click to choose them: CSV, text, Excel, tracking files or a zip"
        ),
        ui.hint(
            "Your own column names are fine: you will be asked what they mean. Tracks can come from DeepLabCut, SLEAP, "
            "EthoVision or ANY-maze. Starting afresh? Use a template: ",
            html.A("a row for each visit, in any maze", href="/visit-log.csv"),
            ", or ",
            html.A("a row for each path, in the T-maze", href="/template.csv"),
            ".",
        ),
        ui.folded("What the columns mean", ui.table(["Column", "Holds"], COLUMNS)),
    )
    about = ui.hint(
        "A strategy is a learning rule together with an internal map. These four are from James, Bethus and Muzy's "
        "paper on Dynamic Structure Learning, where coaca stands for cognitive activity-based credit assignment, "
        "and drl for discounted reinforcement learning."
    )
    return [
        ui.columns(pitch, upload, kind="even hero"),
        _datasets(),
        _mappings(),
        ui.card("The strategies it tells apart by default", about, ui.structure_key(PAPER_STRUCTURES)),
    ]


def _datasets() -> View:
    labelled = ((each, workspace().labels.get("dataset", each.id)) for each in workspace().datasets.latest(LATEST))
    rows = [
        (
            [
                dcc.Link(label.name or each.name, href=f"/dataset/{each.id}"),
                ui.badge("Simulated", "caution") if each.is_simulated else None,
            ],
            counted(len(each.animals), "animal"),
            ui.when(each.created),
        )
        for each, label in labelled
        if not label.deleted
    ]
    more = ui.hint("All datasets and results are in the ", dcc.Link("Library", href="/library"), ".")
    return ui.card("Your latest datasets", ui.table(["Dataset", "Size", "Added"], rows), more) if rows else None


def _mappings() -> View:
    rows = [
        (each.title, ui.when(each.created), html.A("Download", href=f"/mappings/{mapping_id}.json"))
        for mapping_id, each in workspace().mappings.offered().items()
    ]
    about = ui.hint(
        "How your earlier files were read. These are offered when you add more. "
        "To use one elsewhere, download it and drop it with the files, or give it to --mapping."
    )
    return ui.card("Your mappings", about, ui.table(["Made for", "Last used", "File"], rows)) if rows else None
