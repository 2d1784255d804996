"""Blocks of episodes in place of sessions, so that a structure can change within a session."""

from dataclasses import replace

import numpy as np

from dsl_core.errors import InputError
from dsl_core.learning.steps import walk
from dsl_core.mazes.maps import MAPS, map_of
from dsl_core.records.record import OTHER, Record
from dsl_core.records.sessions import MAX_SESSIONS


def in_blocks(record: Record, episodes: int | None) -> Record:
    """A block never crosses a session's end, and a session's last block may be shorter. Blocks are numbered from 1."""
    if episodes is None or record.closing:
        return record
    steps = walk(record, map_of(record.maze, MAPS["place"])).steps
    last_rows = np.flatnonzero(record.path != OTHER)[steps["ends_episode"][steps["ends_path"]]]
    bounds, closing = [0], []
    for number, own in enumerate(np.split(last_rows, last_rows.searchsorted(record.bounds[1:-1])), start=1):
        cuts = (own[:-1][episodes - 1 :: episodes] + 1).tolist()
        bounds += [*cuts, record.bounds[number]]
        closing += [*[0] * len(cuts), number]
    if len(closing) > MAX_SESSIONS:
        raise InputError(
            f"{record.subject} would have {len(closing):,} blocks; the limit is {MAX_SESSIONS:,}. Use longer ones."
        )
    blocked = replace(
        record, sessions=tuple(range(1, len(closing) + 1)), bounds=np.array(bounds), closing=tuple(closing)
    )
    sessions = record.session_of_row[blocked.bounds[:-1]]
    return replace(
        blocked,
        block_sessions=tuple(record.sessions[each] for each in sessions),
        true_timeline=record.true_timeline and tuple(record.true_timeline[each] for each in sessions),
    )
