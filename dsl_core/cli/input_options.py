"""The options that say how to read files."""

from argparse import ArgumentParser


def add_input_options(command: ArgumentParser) -> None:
    command.add_argument("--maze", metavar="NAME_OR_FILE", help="`dsl list` names the built-in ones")
    command.add_argument(
        "--mapping",
        metavar="FILE.json",
        help="your files' columns, labels, units or zones, as saved from the dashboard",
    )
