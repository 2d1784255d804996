"""DeepLabCut's and SLEAP's HDF5 files, as a NumPy archive.

It holds `source`, `frames`, `values` [frame, column] and `columns` [column: individual, point, coordinate].
"""

import io
import pickletools
from typing import Any

import h5py
import numpy as np

from dsl_core.arrays import FloatArray
from dsl_core.errors import InputError
from dsl_core.records.converters import MAX_UNPACKED_BYTES

Column = tuple[str, ...]


def convert(content: bytes) -> bytes:
    with h5py.File(io.BytesIO(content)) as file:
        if "tracks" in list(file) and "node_names" in list(file):
            source, (frames, values, columns) = "SLEAP", _sleap(file)
        else:
            source, (frames, values, columns) = "DeepLabCut", _deeplabcut(file)
    if values.shape != (len(frames), len(columns)):
        raise InputError("is damaged: its column names do not match its numbers.")
    archive = io.BytesIO()
    np.savez(
        archive, allow_pickle=False, source=source, frames=frames, values=values.astype(np.float32), columns=columns
    )
    return archive.getvalue()


def _member(group: Any, name: str) -> Any:
    """HDF5 can point into other files on this computer. Such members are refused."""
    if not isinstance(group.get(name, getlink=True), h5py.HardLink):
        raise InputError(f"lacks '{name}', or keeps it in another file.")
    member = group[name]
    if isinstance(member, h5py.Dataset):
        if member.external or member.is_virtual:
            raise InputError(f"keeps '{name}' in another file.")
        if member.nbytes > MAX_UNPACKED_BYTES:
            raise InputError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB.")
    return member


def _names(group: Any, name: str) -> list[str]:
    return [each.decode() for each in _member(group, name)[()]]


def _sleap(file: Any) -> tuple[FloatArray, FloatArray, list[Column]]:
    tracks, nodes = _member(file, "tracks")[()], _names(file, "node_names")  # [track, xy, node, frame]
    if tracks.ndim != 4 or tracks.shape[1:3] != (2, len(nodes)):
        raise InputError("does not order its tracks by track, xy, node and frame. Export it with SLEAP's defaults.")
    animals = _names(file, "track_names") or [f"track_{each}" for each in range(len(tracks))]
    # Points that a person placed have no score.
    scores = _member(file, "point_scores")[()] if "point_scores" in list(file) else np.ones_like(tracks[:, 0])
    values = np.concatenate([tracks, np.nan_to_num(scores, nan=1.0)[:, None]], axis=1)
    columns: list[Column] = [
        (each, node, what) for each in animals for what in ("x", "y", "likelihood") for node in nodes
    ]
    return np.arange(values.shape[-1], dtype=float), values.reshape(-1, values.shape[-1]).T, columns


def _deeplabcut(file: Any) -> tuple[FloatArray, FloatArray, list[Column]]:
    groups = [_member(file, name) for name in file]
    group = next((each for each in groups if each.attrs.get("pandas_type") in (b"frame_table", b"frame")), None)
    if group is None:
        raise InputError("is neither DeepLabCut's H5 nor a SLEAP analysis file. In SLEAP, use Export Analysis HDF5.")
    if "table" in list(group):
        table = _member(group, "table")
        rows, blocks = table[()], [name for name in table.dtype.names if name.startswith("values_block")]
        frames, values = rows["index"], np.hstack([rows[name] for name in blocks])
        columns = [column for name in blocks for column in _tuples_in(bytes(table.attrs[f"{name}_kind"]))]
    else:
        frames, values = _member(group, "axis1")[()], _member(group, "block0_values")[()]
        levels = [
            np.array(_names(group, f"block0_items_level{level}"))[_member(group, f"block0_items_label{level}")[()]]
            for level in range(group.attrs["block0_items_nlevels"])
        ]
        columns = list(zip(*levels, strict=True))
    return frames.astype(float), values, [("", *column[1:])[-3:] for column in columns]


def _tuples_in(pickled: bytes) -> list[Column]:
    """The tuples of strings that a pickle spells out. Its instructions are only listed, never carried out."""
    found, pending, memo = [], list[str](), dict[object, str | None]()
    for operation, argument, _ in pickletools.genops(pickled):
        if "UNICODE" in operation.name:
            pending.append(str(argument))
        elif operation.name.endswith(("PUT", "MEMOIZE")):
            memo[len(memo) if argument is None else argument] = pending[-1] if pending else None
        elif operation.name.endswith("GET") and (text := memo[argument]) is not None:
            pending.append(text)
        elif operation.name.startswith("TUPLE"):
            found.append(tuple(pending))
            pending = []
    return found
