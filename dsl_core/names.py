"""Comparing names as people type them."""

import re


def tidy(label: str) -> str:
    """A name without regard to letter case, spacing and punctuation."""
    return "_".join(re.findall(r"[^\W_]+", label.casefold()))
