"""Comparing names as people type them."""

import re
from unicodedata import normalize


def spelled(name: str) -> str:
    """With single spaces, and each accent joined to its letter: macOS writes them apart in the names of files."""
    return " ".join(normalize("NFC", name).split())


def tidy(label: str) -> str:
    """A name without regard to letter case, spacing and punctuation."""
    return "_".join(re.findall(r"[^\W_]+", normalize("NFKC", label).casefold()))
