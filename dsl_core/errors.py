"""The errors that are the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """Something wrong with a file or a setting, worded for the person who gave it."""


def suggest(word: str, known: Iterable[str]) -> str:
    """A hint for a word that is not one of `known`."""
    names = list(known)
    close = get_close_matches(word, names, n=1)
    return f"Did you mean '{close[0]}'?" if close else f"Expected one of: {', '.join(names)}."
