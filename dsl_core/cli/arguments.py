"""The command line's grammar. An option left out stays None, and so takes the engine's own default."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path
from typing import Any

COMMANDS = {  # each with the module that runs it
    "serve": ("serving", "Start the dashboard."),
    "describe": ("fitting", "Success rates and errors, without a model."),
    "fit": ("fitting", "Fit each animal's timeline, and check it."),
    "curiosity": ("fitting", "Fit the curiosity models to mice in the labyrinth."),
    "report": ("reporting", "Write one HTML file that opens offline, from data, a project file or a stored result."),
    "simulate": ("simulating", "Write a table of simulated animals. By default, the five example rats."),
    "recover": ("simulating", "Simulate animals, fit them, and count what comes back. By default, the paper's study."),
    "list": ("fitting", "Name the mazes and structures, or print a maze's file."),
}


def parser() -> ArgumentParser:
    top = ArgumentParser(prog="dsl", description="Which strategy was an animal using in a maze, session by session?")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")
    named = {name: commands.add_parser(name, help=about, description=about) for name, (_, about) in COMMANDS.items()}
    for name, command in named.items():
        command.set_defaults(module=COMMANDS[name][0])
    _add_common(named)
    _add_serve(named["serve"])
    _add_fit(named["fit"])
    _add_curiosity(named["curiosity"])
    _add_report(named["report"])
    _add_simulations(named["simulate"], named["recover"])
    named["list"].add_argument("maze", nargs="?")
    return top


def _add_common(named: dict[str, ArgumentParser]) -> None:
    def add(commands: str, option: str, **how: Any) -> None:
        for name in commands.split():
            named[name].add_argument(option, **how)

    readers, queued = "describe fit curiosity recover report", "serve recover report"
    add("describe fit curiosity", "files", nargs="+", metavar="FILE")
    add(f"{readers} simulate", "--maze", metavar="NAME_OR_FILE", help="`dsl list` names the built-in ones")
    add(readers, "--mapping", metavar="FILE.json", help="columns, labels, units or zones, as saved from the dashboard")
    add("fit curiosity", "--parameters", metavar="FILE.json", help="hold the parameters fixed, and fit nothing")
    add("fit recover", "--timeline-only", action="store_true", help="skip the test for a switch and the other checks")
    add("fit report", "--group-by", metavar="COLUMN", help="compare the groups that this column names")
    add("fit curiosity simulate recover report", "--seed", type=int, help="default: 0")
    add(f"{queued} fit curiosity", "--workers", type=_positive, help="processes to use (default: one for each core)")
    add(queued, "--scheduler", metavar="ADDRESS", help="work on a dask cluster, such as tcp://127.0.0.1:8786")
    add(queued, "--data-dir", type=Path, help="where datasets and results are kept (default: your user data folder)")
    add("describe fit curiosity simulate recover", "--json", action="store_true", help="print JSON")


def _add_serve(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--host", default="127.0.0.1", help="address to listen on (default: this computer only)")
    add("--port", type=int, default=8050, help="default: 8050")
    add("--allow-host", action="append", default=[], metavar="NAME", help="a name it is reached by; needs sign-in")
    add("--demo", action="store_true", help="show the examples with a tour, and let nothing be changed")


def _add_fit(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--structures", type=_names, metavar="RULE-MAP,...", help="default: the paper's four; `dsl list` names all")
    add("--prior", choices=["paper", "restaurant", "sticky"], help="default: the paper's for its four, else sticky")
    add("--carry-over", choices=["both", "shared", "separate"], help="default: both")
    add("--block-episodes", type=int, metavar="N", help="blocks of N episodes in place of sessions")
    add("--reward-size", type=float, help="default: 5")
    add("--fit-reward-size", action="store_true")
    add("--sheet", metavar="FILE", help="a table of the animals, with a subject column, to take groups from")
    add("--choices", type=Path, metavar="FILE.csv", help="write values, probabilities and prediction errors")
    add = command.add_argument_group("search", "--starts 1 --extra-moves 0 is the paper's plain algorithm").add_argument
    add("--particles", type=int, help="default: 30")
    add("--look-ahead", type=int, help="sessions that ancestor sampling looks at (default: 5)")
    add("--starts", type=int, help="timelines to start from (default: 8)")
    add("--extra-moves", type=int, help="Metropolis moves after each sweep (default: 200)")


def _add_curiosity(command: ArgumentParser) -> None:
    add = command.add_argument
    add("--trial", choices=["bout", "reward"], help="default: a bout, unless there are several ports")
    add("--layer", choices=["active", "last-paid"], help="with several ports (default: active, if logged)")
    add("--prior-count", type=float, help="of the world model (default: 1)")
    add("--lapse", action="store_true", help="fit epsilon and its decay")
    add("--models-only", action="store_true", help="skip held-out losses, reward maps and the timeline")


def _add_report(command: ArgumentParser) -> None:
    add = command.add_argument
    add("files", nargs="*", metavar="FILE")
    add("--job", metavar="ID", help="a stored result: the last part of its address")
    add("-o", "--output", type=Path, default=Path("report.html"), help="default: report.html")
    add("--tables", type=Path, metavar="FILE.xlsx", help="write the tables too")
    add("--project", type=Path, metavar="FILE.dslproject", help="write a project file too")


def _add_simulations(simulate: ArgumentParser, recover: ArgumentParser) -> None:
    simulate.add_argument("-o", "--output", type=Path, metavar="FILE.csv", help="default: standard output")
    simulate.add_argument("--visits", action="store_true", help="write a visit log, even in the T-maze")
    recover.add_argument("--like", metavar="FILE", help="fit the animals in this file, and simulate animals like them")
    recover.add_argument(
        "--unfiltered", action="store_true", help="in the paper's study, keep animals that never learn"
    )
    for command in (simulate, recover):
        add = command.add_argument_group("description of the simulated animals").add_argument
        add("--animals", type=_positive, help="of each kind (default: 1 to simulate, 10 to recover)")
        add("--structures", type=_names, metavar="FIRST[,SECOND]", help="default: coaca-place,drl-origin")
        add("--parameters", metavar="FILE.json", help="default: those published for the paper's rat1")
        add("--carry-over", choices=["shared", "separate"], help="default: separate")
        add("--sessions", type=_positive, help="default: 18")
        add("--paths", type=_positive, help="in each session (default: 55 rising to 173, or 100 with --sessions)")
        add("--mixed-until", type=int, metavar="SESSION", help="the last that may use the first structure (default: 7)")
        add("--must-learn", action="store_true", default=None, help="draw again until the last six sessions earn 60%%")


def _positive(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 1_000_000:
        raise ArgumentTypeError("must be a whole number from 1 to 1,000,000")
    return int(text)


def _names(text: str) -> list[str]:
    return text.lower().replace(",", " ").split()
