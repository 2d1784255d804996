"""What a file holds: itself, the sheets of a workbook, or the files in a zip."""

import io
import json
import re
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from dsl_core.errors import InputError
from dsl_core.records.converters import MAX_UNPACKED_BYTES, converted
from dsl_core.records.table import MAX_FILE_BYTES, too_large

MAX_MEMBERS = 5_000
BOUNDED_COMPRESSIONS = (ZIP_STORED, ZIP_DEFLATED)  # the others unpack without bound, whatever size the index gives
ZIP, OLD_EXCEL, HDF5 = b"PK", b"\xd0\xcf\x11\xe0", b"\x89HDF"
ZIP_STARTS = (ZIP + b"\x03\x04", ZIP + b"\x05\x06")
WORKBOOK_MEMBERS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
SYSTEM_FILE = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$|Thumbs\.db$|desktop\.ini$|~\$)")
TRACKER_SUFFIX = re.compile(r"(?<=.)(_?(DLC_|DeepCut_)[^/]*|\.analysis)$")
ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class Part(NamedTuple):
    file: str  # how messages call it
    name: str  # its folders, stem and sheet, joined by slashes: what may say the animal and the session
    content: bytes  # text, or HDF5


def members_of(file: str, content: bytes) -> Iterator[tuple[str, bytes | InputError]]:
    """The files in a zip, each with its content or with why it has none. Any other file is its own only member."""
    if len(content) > MAX_FILE_BYTES:
        raise InputError(too_large(file))
    archive = _archive(file, content)
    if archive is None:
        yield file, content
        return
    listed = [
        each for each in archive.infolist() if each.filename[-1:] != "/" and not SYSTEM_FILE.search(each.filename)
    ]
    if not listed:
        raise InputError(f"{file} holds no files.")
    for member in sorted(listed, key=lambda each: natural_order(each.filename)):
        name = f"{file}/{member.filename}"
        yield name, _unpacked(archive, member, name)


def natural_order(name: str) -> str:
    """A key that puts day9 before day10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), name.casefold())


def parts_of(file: str, content: bytes) -> list[Part]:
    """Of one member."""
    path = PurePosixPath(file.replace("\\", "/"))
    name = TRACKER_SUFFIX.sub("", str(path).removesuffix(path.suffix))
    if _archive(file, content):
        raise InputError(f"{file} is a zip inside a zip. Unpack it, and add its files.")
    if content.startswith((*ZIP_STARTS, OLD_EXCEL)):
        sheets = json.loads(converted(file, content, "excel"))
        if not sheets:
            raise InputError(f"{file} is empty.")
        if len(sheets) == 1:
            return [Part(file, name, text.encode("utf-8-sig")) for text in sheets.values()]
        return [Part(f"{file}, sheet '{each}'", f"{name}/{each}", sheets[each].encode("utf-8-sig")) for each in sheets]
    if path.suffix.lower() in (".rdata", ".rda"):
        return [Part(file, name, converted(file, content, "r_data"))]
    return [Part(file, name, content)]


def _archive(file: str, content: bytes) -> ZipFile | None:
    """None for a file that is no zip, or is a workbook. The limits hold for a workbook too."""
    if not content.startswith(ZIP_STARTS):
        return None
    too_many = InputError(f"{file} holds more than the limit of {MAX_MEMBERS:,} files.")
    if content.count(ZIP + b"\x01\x02") > 4 * MAX_MEMBERS:  # entries of the index, counted before any is parsed
        raise too_many
    try:
        archive = ZipFile(io.BytesIO(content))
    except ZIP_FAULTS:
        raise InputError(f"{file} is damaged or cut short. Save or copy it again.") from None
    if sum(not SYSTEM_FILE.search(name) for name in archive.namelist()) > MAX_MEMBERS:
        raise too_many
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(f"{file} unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB.")
    return None if WORKBOOK_MEMBERS.intersection(archive.namelist()) else archive


def _unpacked(archive: ZipFile, member: ZipInfo, name: str) -> bytes | InputError:
    if member.file_size > MAX_FILE_BYTES:
        return InputError(too_large(name))
    if member.compress_type not in BOUNDED_COMPRESSIONS:
        return InputError(f"{name} is compressed in an unusual way. Unpack the zip, and add its files.")
    try:
        with archive.open(member) as handle:
            return handle.read(member.file_size + 1)
    except ZIP_FAULTS:
        return InputError(f"{name} cannot be unpacked: it is damaged, or needs a password.")
