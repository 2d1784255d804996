"""Simulated animals' files, written as other programs write them."""

import io
import pickle
import zipfile
from itertools import pairwise
from xml.sax.saxutils import escape

import h5py
import numpy as np

from dsl_core import api
from dsl_core.records.mapping import Mapping, Tracking

T_MAZE = api.load_maze("t-maze")
PIXELS = {"LF": (100, 100), "B": (300, 100), "RF": (500, 100), "A": (300, 380)}
BENDS = {("LF", "A"): (100, 380), ("A", "LF"): (100, 380), ("RF", "A"): (500, 380), ("A", "RF"): (500, 380)}
ZONES = {
    place: [(x - 55, y - 55), (x + 55, y - 55), (x + 55, y + 55), (x - 55, y + 55)] for place, (x, y) in PIXELS.items()
}
RATE = 25


def facts(record):
    columns = (record.bounds, record.start, record.path, record.reward, record.seconds.round(6))
    return [each.tolist() for each in columns]


def routes(record):
    return [record.maze.paths[each].route if each >= 0 else None for each in record.path]


def zipped(members):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as handle:
        for name, content in members.items():
            handle.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def workbook(sheets, extra=""):
    """The least that makes an .xlsx file. `extra` goes after each sheet's cells."""

    def cell(value, address):
        text = f'<c r="{address}" t="inlineStr"><is><t>{escape(str(value))}</t></is></c>'
        return "" if value == "" else text if isinstance(value, str) else f'<c r="{address}"><v>{value}</v></c>'

    schemas, numbers = "http://schemas.openxmlformats.org", range(1, len(sheets) + 1)
    kinds = f"{schemas}/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" sheetId="{at}" r:id="r{at}"/>' for at, name in enumerate(sheets, 1))
    links = "".join(
        f'<Relationship Id="r{at}" Type="{kinds}/worksheet" Target="worksheets/s{at}.xml"/>' for at in numbers
    )
    main = f'<Relationship Id="r" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
    members = {
        "_rels/.rels": f"<Relationships>{main}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }
    for at, rows in enumerate(sheets.values(), 1):
        cells = "".join(
            f'<row r="{row}">{"".join(cell(value, f"{chr(65 + at)}{row}") for at, value in enumerate(values))}</row>'
            for row, values in enumerate(rows, 1)
        )
        members[f"xl/worksheets/s{at}.xml"] = f"<worksheet><sheetData>{cells}</sheetData>{extra}</worksheet>"
    return zipped(members)


def simulated(paths, seed=0):
    """One session of an animal that learns slowly, and so runs every kind of path."""
    scenario = api.Scenario(
        structures=("drl-place",), parameters={"drl-place": {"alpha": 0.002, "lambda": 0.5}}, session_lengths=(paths,)
    )
    return api.simulate(scenario, animal=seed)


def positions_of(record, rate=RATE):
    """[frame, xy]: the animal runs each leg at an even pace, and rests at each feeder."""
    times, points = [0.0, 0.5], [PIXELS[record.maze.sites[record.start[0]]]] * 2
    for path, seconds in zip(record.path, record.seconds, strict=True):
        for leg, lasts in zip(record.maze.paths[path].legs, seconds, strict=False):
            way = [
                each
                for move in pairwise(record.maze.legs[leg].route)
                for each in (BENDS.get(move), PIXELS[move[1]])
                if each
            ]
            run = np.hypot(*np.diff([points[-1], *way], axis=0).T).cumsum()
            times += (times[-1] + lasts * run / run[-1]).tolist()
            points += way
        times.append(times[-1] + 0.3)
        points.append(points[-1])
    frames = np.arange(0, times[-1], 1 / rate)
    return np.column_stack([np.interp(frames, times, each) for each in np.array(points).T])


def spoiled(positions, rng, share=0.1, burst=1):
    """[frame, (x, y, likelihood)] with jitter, and with `share` of the frames anywhere in the picture."""
    points = np.column_stack([positions + rng.normal(0, 5, positions.shape), rng.uniform(0.9, 1, len(positions))])
    for first in rng.choice(len(points) // burst, int(share * len(points) / burst), replace=False) * burst:
        points[first : first + burst] = *rng.uniform(0, (600, 480)), rng.uniform(0, 0.5)
    return points


def drawn(**tracking):
    return Mapping(maze=T_MAZE, time_unit="s", tracking=Tracking(**{"zones": ZONES, "frame_rate": RATE} | tracking))


def lines(rows, separator=","):
    return "".join(
        separator.join(f"{each:.6g}" if isinstance(each, float) else str(each) for each in row) + "\n" for row in rows
    )


def _columns(animals):
    """DeepLabCut's column names and numbers. Each animal's tail lies far from its body."""
    names = [
        ("DLC_resnet50", *[animal] * (len(animals) > 1), part, coordinate)
        for animal in animals
        for part in ("tailbase", "bodycentre")
        for coordinate in ("x", "y", "likelihood")
    ]
    return names, np.hstack([part for points in animals.values() for part in (points * (0.1, 0.1, 1), points)])


def deeplabcut_csv(animals):
    names, values = _columns(animals)
    levels = ["scorer", *["individuals"] * (len(animals) > 1), "bodyparts", "coords"]
    header = zip(levels, *names, strict=True)
    return lines([*header, *([frame, *row] for frame, row in enumerate(values.tolist()))]).encode()


def deeplabcut_h5(animals, names_pickle=None):
    names, values = _columns(animals)
    rows = np.zeros(len(values), [("index", "i8"), ("values_block_0", "f8", len(names))])
    rows["index"], rows["values_block_0"] = np.arange(len(values)), values
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file.create_group("df_with_missing").attrs["pandas_type"] = np.bytes_("frame_table")
        table = file.create_dataset("df_with_missing/table", data=rows)
        table.attrs["values_block_0_kind"] = np.bytes_(names_pickle or pickle.dumps(names, 0))
    return content.getvalue()


def sleap_h5(animals):
    tracks = np.array(
        [[np.where(each[:, 2] > 0.6, each[:, axis], np.nan) for axis in (0, 1)] for each in animals.values()]
    )
    content = io.BytesIO()
    with h5py.File(content, "w") as file:
        file["tracks"] = np.stack([tracks * 0.1, tracks], axis=2)
        file["node_names"], file["track_names"] = [b"tail", b"thorax"], [name.encode() for name in animals]
    return content.getvalue()


def _samples(points, missing):
    for frame, (x, y, likelihood) in enumerate(points.tolist()):
        flags = [int(abs(x - across) < 55 and abs(y - down) < 55) for across, down in PIXELS.values()]
        yield frame / RATE, *([x, y, *flags] if likelihood > 0.6 else [missing] * 6)


def ethovision_rows(points):
    names = [
        "Trial time",
        "Recording time",
        "X center",
        "Y center",
        *(f"In zone({each} / center-point)" for each in PIXELS),
    ]
    top = [["Number of header lines:", "6"], ["Experiment", "simulated"], ["Subject name", "Subject 1"], [" "]]
    return [*top, names, ["s", "s", "cm", "cm"], *([row[0], *row] for row in _samples(points, "-"))]


def any_maze_csv(points):
    header = ["Time", "Centre position X", "Centre position Y", *(f"In {each}" for each in PIXELS)]
    rows = [(f"0:{time // 60:02.0f}:{time % 60:06.3f}", *rest) for time, *rest in _samples(points, "#N/A")]
    return lines([header, *rows]).encode()


def plain_csv(points, header=("time", "x", "y"), per_second=1):
    rows = [(f"{frame * per_second / RATE:.3f}", x, y) for frame, (x, y, _) in enumerate(points.tolist())]
    return lines([header, *rows] if header else rows).encode()
