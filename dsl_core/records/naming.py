"""The animal and the session that a file's name gives, by a pattern such as {subject}_{session}."""

import re
from collections.abc import Sequence

from dsl_core.errors import InputError

BLANK = re.compile(r"(\{subject\}|\{session\}|\*)")
MOST_BLANKS = 4
LONGEST_NAME = 150
SESSION_LAST = re.compile(r"(?:.*/)?[^/]+?([-_ ./])((day|session|sess?|s|d)[-_ ]?\d+|\d{4}-\d\d-\d\d|\d{8})", re.I)


def check_pattern(pattern: str) -> str:
    blanks = BLANK.findall(pattern)
    is_repeated = blanks.count("{subject}") > 1 or blanks.count("{session}") > 1
    if is_repeated or len(blanks) > MOST_BLANKS or set("{}") & set(BLANK.sub("", pattern)):
        raise InputError("write {subject} and {session} at most once each, and * for a part that does not matter.")
    return pattern


def named_by(pattern: str, name: str) -> dict[str, str]:
    """The pattern is matched to the end of `name`. It needs a slash for each folder or workbook that it reads."""
    blanks = {"{subject}": "(?P<subject>[^/]+?)", "{session}": "(?P<session>[^/]+?)", "*": "[^/]*?"}
    tail = "/".join(name.split("/")[-1 - pattern.count("/") :])
    expression = "".join(blanks.get(each, re.escape(each)) for each in BLANK.split(pattern))
    if len(tail) > LONGEST_NAME or not (found := re.fullmatch(expression, tail, re.I)):
        raise InputError(f"the name '{tail[:LONGEST_NAME]}' does not fit the pattern '{pattern}'.")
    return found.groupdict()


def guess_pattern(names: Sequence[str]) -> str:
    """Names that all end in a day or a date give the session too."""
    joints = {found[1] if (found := SESSION_LAST.fullmatch(name)) else None for name in names}
    return "{subject}" if None in joints or len(joints) != 1 else f"{{subject}}{joints.pop()}{{session}}"
