"""The command line's grammar. An option left out stays None, and so takes the engine's own default."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path

from dsl_core.cli.input_options import add_input_options


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="dsl", description="Which strategy was an animal using in a maze, session by session?")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str) -> ArgumentParser:
        return commands.add_parser(name, help=about, description=about)

    serve = command("serve", "Start the dashboard.")
    serve.add_argument("--host", default="127.0.0.1", help="address to listen on (default: this computer only)")
    serve.add_argument("--port", type=int, default=8050, help="default: 8050")
    serve.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a name it is reached by; needs sign-in"
    )
    serve.add_argument("--demo", action="store_true", help="show the examples with a tour, and let nothing be changed")

    report = command(
        "report", "Write one HTML file that opens offline, from data files, a project file or a stored result."
    )
    report.add_argument("files", nargs="*", metavar="FILE")
    report.add_argument("--job", metavar="ID", help="a stored result: the last part of its address")
    report.add_argument("-o", "--output", type=Path, default=Path("report.html"), help="default: report.html")
    report.add_argument("--group-by", metavar="COLUMN", help="default: the first column that makes groups")
    report.add_argument("--tables", type=Path, metavar="FILE.xlsx", help="write the tables too")
    report.add_argument("--project", type=Path, metavar="FILE.dslproject", help="write a project file too")

    describe = command("describe", "Success rates and errors, without a model.")
    fit = command("fit", "Fit each animal's timeline, and check it.")
    curiosity = command("curiosity", "Fit the curiosity models to mice in the labyrinth.")
    curiosity.add_argument("--parameters", metavar="FILE.json", help="hold the parameters fixed, and fit nothing")
    curiosity.add_argument(
        "--trial", choices=["bout", "reward"], help="default: a bout, unless there are several ports"
    )
    curiosity.add_argument(
        "--layer", choices=["active", "last-paid"], help="with several ports (default: active, if logged)"
    )
    curiosity.add_argument("--prior-count", type=float, help="of the world model (default: 1)")
    curiosity.add_argument("--lapse", action="store_true", help="fit epsilon and its decay")
    curiosity.add_argument(
        "--models-only", action="store_true", help="skip held-out losses, reward maps and the timeline"
    )
    for each in (describe, fit, curiosity):
        each.add_argument("files", nargs="+", metavar="FILE")
    fit.add_argument(
        "--structures", type=_names, metavar="RULE-MAP,...", help="default: the paper's four; `dsl list` names all"
    )
    fit.add_argument(
        "--prior", choices=["paper", "restaurant", "sticky"], help="default: the paper's for its four, else sticky"
    )
    fit.add_argument("--block-episodes", type=int, metavar="N", help="blocks of N episodes in place of sessions")
    fit.add_argument("--fit-reward-size", action="store_true")
    fit.add_argument("--group-by", metavar="COLUMN", help="compare the groups that this column names")
    fit.add_argument(
        "--sheet", metavar="FILE", help="a table of the animals, with a subject column, to take groups from"
    )
    fit.add_argument(
        "--choices", type=Path, metavar="FILE.csv", help="write values, probabilities and prediction errors"
    )
    fit.add_argument("--carry-over", choices=["both", "shared", "separate"], help="default: both")
    fit.add_argument("--parameters", metavar="FILE.json", help="hold the parameters fixed, and fit nothing")
    fit.add_argument("--reward-size", type=float, help="default: 5")
    search = fit.add_argument_group("search", "--starts 1 --extra-moves 0 gives the paper's plain algorithm")
    search.add_argument("--particles", type=int, help="default: 30")
    search.add_argument("--look-ahead", type=int, help="sessions that ancestor sampling looks at (default: 5)")
    search.add_argument("--starts", type=int, help="timelines to start from (default: 8)")
    search.add_argument("--extra-moves", type=int, help="Metropolis moves after each sweep (default: 200)")

    simulate = command("simulate", "Write a table of simulated animals. With no description: the five example rats.")
    simulate.add_argument("-o", "--output", type=Path, metavar="FILE.csv", help="default: standard output")
    recover = command(
        "recover", "Simulate animals, fit them, and count what comes back. With no description: the paper's study."
    )
    recover.add_argument("--like", metavar="FILE", help="fit the animals in this file, and simulate animals like them")
    recover.add_argument(
        "--unfiltered", action="store_true", help="in the paper's study, keep animals that fail to learn"
    )
    for each in (simulate, recover):
        _add_scenario(each)

    simulate.add_argument("--visits", action="store_true", help="write a visit log, even in the T-maze")
    listing = command("list", "Name the mazes and structures, or print a maze's file.")
    listing.add_argument("maze", nargs="?")

    simulate.add_argument("--maze", metavar="NAME_OR_FILE", help="default: t-maze")
    for each in (describe, fit, curiosity, recover, report):
        add_input_options(each)
    for each in (fit, recover):
        each.add_argument(
            "--timeline-only", action="store_true", help="skip the test for a switch and the other checks"
        )
    for each in (fit, curiosity, simulate, recover, report):
        each.add_argument("--seed", type=int, help="default: 0")
    for each in (serve, recover, report):
        each.add_argument("--scheduler", metavar="ADDRESS", help="work on a dask cluster, such as tcp://127.0.0.1:8786")
        each.add_argument(
            "--data-dir", type=Path, help="where datasets and results are kept (default: your user data folder)"
        )
    for each in (serve, fit, curiosity, recover, report):
        each.add_argument("--workers", type=_positive, help="processes to work with (default: one for each core)")
    for each in (describe, fit, curiosity, simulate, recover):
        each.add_argument("--json", action="store_true", help="print JSON")
    return top


def _add_scenario(command: ArgumentParser) -> None:
    command.add_argument("--animals", type=_positive, help="of each kind (default: 1 to simulate, 10 to recover)")
    command.add_argument(
        "--carry-over", choices=["shared", "separate"], help="of the simulated animals (default: separate)"
    )
    group = command.add_argument_group("description of the simulated animals")
    group.add_argument("--structures", type=_names, metavar="FIRST[,SECOND]", help="default: coaca-place,drl-origin")
    group.add_argument("--parameters", metavar="FILE.json", help="default: those published for the paper's rat1")
    group.add_argument("--sessions", type=_positive, help="default: 18")
    group.add_argument(
        "--paths", type=_positive, help="in each session (default: 55 rising to 173, or 100 with --sessions)"
    )
    group.add_argument(
        "--mixed-until", type=int, metavar="SESSION", help="the last that may use the first structure (default: 7)"
    )
    group.add_argument(
        "--must-learn", action="store_true", default=None, help="draw again until the last six sessions earn 60%%"
    )


def _positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise ArgumentTypeError("must be a whole number from 1 to 1,000,000")
    return int(text)


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
