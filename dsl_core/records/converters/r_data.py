"""The `ratdata` object of James, Bethus and Muzy's R files, as a path table."""

import io
from collections import defaultdict

import numpy as np
import rdata

from dsl_core.errors import InputError
from dsl_core.spreadsheets import csv_text

PATHS = dict(enumerate(("shortcut", "v", "inverse", "good", "loop", "inverted_loop", "other"), start=1))
STARTS = {1: "LF", 2: "RF"}
HEADER = ("subject", "session", "trial", "start", "path", "reward", "duration_s", "leg1_s", "leg2_s")


def convert(content: bytes) -> bytes:
    rat = rdata.read_rda(io.BytesIO(content)).get("ratdata")
    if not all(hasattr(rat, slot) for slot in ("rat", "allpaths", "hybridModel3")):
        raise InputError(
            "holds no 'ratdata' object with 'rat', 'allpaths' and 'hybridModel3'. Export its table as CSV."
        )
    name, paths, steps = (np.asarray(getattr(rat, slot)) for slot in ("rat", "allpaths", "hybridModel3"))
    legs = defaultdict(list)
    for number, milliseconds in steps[:, [0, 5]].tolist():
        legs[number].append(milliseconds / 1000)
    rows: list[tuple[object, ...]] = [HEADER]
    for path, start, reward, milliseconds, session, number in paths[:, :6].tolist():
        seconds = legs[number]
        if len(seconds) > 2:
            raise InputError(f"gives path {number:g} more than two legs in 'hybridModel3'.")
        named = (STARTS.get(start, start), PATHS.get(path, path))
        rows.append((name[0], session, number, *named, reward, milliseconds / 1000, *seconds))
    return csv_text(rows).encode("utf-8-sig")
