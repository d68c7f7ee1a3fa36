"""From what the user points at to sheets: paths, globs, folders, archives and tables."""

import glob
import json
import os
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import date
from fnmatch import fnmatch
from pathlib import Path
from typing import IO, Any, Protocol, TypeAlias

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.running.progress import counting
from aerostrata.core.words import some
from aerostrata.ingest.files.frames import frame_sheet, parquet_sheet
from aerostrata.ingest.files.sheet import Body, Sheet, UnrecognisedError
from aerostrata.ingest.files.streams import Stream, check_expansion, damage_refused
from aerostrata.ingest.files.text.decoding import check_decodes, decode, encoding_named
from aerostrata.ingest.files.text.delimited import HEAD_BYTES, text_sheet
from aerostrata.ingest.files.text.edge_lists import edge_list_sheet
from aerostrata.ingest.files.text.json_tables import is_json, json_sheets
from aerostrata.ingest.files.text.other_forms import refuse_other_forms
from aerostrata.ingest.files.text.ssim import is_ssim, ssim_sheet

_MANIFEST = ".aerostrata.json"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
NOT_TABLES = {".html", ".pdf", ".png", ".jpg", ".svg", ".md", ".py", ".docx", ".pptx"}
_WITH_SHEET = re.compile(r"(.+)\[([^][]+)\]")
_GLANCE_BYTES = 4096
_UNPACKED_AT_ONCE = 256 << 20


class ArrowTable(Protocol):
    """A Polars, pandas or Arrow table, or any other with Arrow's stream interface."""

    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


OneInput: TypeAlias = str | os.PathLike[str] | IO[bytes] | IO[str] | ArrowTable | pl.LazyFrame
Input: TypeAlias = OneInput | Iterable[OneInput]


@dataclass(frozen=True)
class InputFile:
    """A path, an open file's stream or a table.

    `named` is false for a file that a folder or a glob happens to hold. `sheet` is a pattern for
    the titles of the sheets to read.
    """

    content: Any
    name: str
    named: bool
    sheet: str | None = None


def find(source: Input) -> list[InputFile]:
    """Every file and table in `source`, in the order given."""
    several = isinstance(source, Iterable) and not isinstance(source, str | bytes | dict)
    items: Any = source if several and not (_is_open(source) or _is_table(source)) else [source]
    items = list(items)
    if not items:
        raise InputError("There is nothing to read.", "Give a file, a folder or a table.")
    found = []
    for n, item in enumerate(items, 1):
        number = f" {n}" if len(items) > 1 else ""
        if isinstance(item, str | os.PathLike):
            found += _files(Path(item))
        elif _is_table(item):
            found.append(InputFile(item, f"table{number}", named=True))
        elif _is_open(item):
            found.append(_open_file(item, f"file{number}"))
        else:
            raise InputError(
                f"Cannot read a {type(item).__name__}.",
                "Give a path, an open file, or a Polars, pandas or Arrow table.",
            )
    return found


def _is_table(item: object) -> bool:
    return any(hasattr(item, name) for name in ("__arrow_c_stream__", "collect_schema"))


def _is_open(item: object) -> bool:
    return callable(getattr(item, "read", None))


def _open_file(file: Any, otherwise: str) -> InputFile:
    """What is left of it is kept, as its rows are read more than once."""
    path = getattr(file, "name", None)
    name = Path(path).name if path and isinstance(path, str | os.PathLike) else otherwise
    try:
        content = file.read()
    except (OSError, EOFError, ValueError) as error:
        raise InputError(
            f"it cannot be read as it was opened ({error}).",
            'Give its path, or open it with mode "rb".',
            file=name,
        ) from error
    if isinstance(content, str):
        return InputFile(
            Stream(content.encode(errors="replace"), encoding="utf-8"), name, named=True
        )
    return InputFile(Stream(bytes(content)), name, named=True)


def sheets(
    found: InputFile, *, encoding: str | None = None, until: date | None = None
) -> Iterator[tuple[str, Sheet]]:
    """Each sheet in a file, and what to add to the file's name for it.

    `encoding` is that of text. `until` ends a schedule's open periods.
    """
    if not isinstance(found.content, Path | Stream):
        yield "", frame_sheet(found.content)
        return
    file = Stream(found.content) if isinstance(found.content, Path) else found.content
    if encoding and not file.encoding:
        file = replace(file, encoding=encoding_named(encoding))
    streams = _members(file)
    for name, stream in counting(streams.items(), len(streams), "Opened %d of %d zipped files"):
        member = f"/{name}" if len(streams) > 1 else ""
        try:
            titled = _sheets_in(stream, name or found.name, until)
        except UnrecognisedError as refusal:
            titled = {"": Sheet([], lambda _: Body([], 1), refusal=refusal)}
        for title, sheet in _chosen(titled, found.sheet).items():
            yield f"{member}[{title}]" if len(titled) > 1 else member, sheet


def _chosen(titled: dict[str, Sheet], wanted: str | None) -> dict[str, Sheet]:
    """The sheets that the user has named, hidden or not, or else all."""
    if wanted is None:
        return titled
    if chosen := [title for title in titled if fnmatch(title.casefold(), wanted.casefold())]:
        return {title: replace(titled[title], hidden=False) for title in chosen}
    raise InputError(f"it has no sheet {wanted!r}.", f"It has: {some(list(titled), 30) or 'none'}.")


def _sheets_in(stream: Stream, name: str, until: date | None) -> dict[str, Sheet]:
    start = stream.start(HEAD_BYTES)
    if start.startswith(b"PAR1"):
        return {"": parquet_sheet(stream)}
    if start.startswith((_ZIP, _OLD_EXCEL)):
        from aerostrata.ingest.files.workbooks.sheets import workbook_sheets

        return workbook_sheets(stream)
    if is_ssim(start):
        return {"": ssim_sheet(stream, until)}
    if stream.encoding:
        check_decodes(start, stream.encoding)
    glance = decode(start[:_GLANCE_BYTES], stream.encoding)
    if is_json(glance):
        return json_sheets(stream)
    refuse_other_forms(glance)
    return {"": edge_list_sheet(stream, glance, name) or text_sheet(stream, start)}


@contextmanager
def about(name: str) -> Iterator[None]:
    """Name the file in any refusal."""
    try:
        yield
    except InputError as error:
        error.file = error.file or name
        raise


def _files(path: Path) -> list[InputFile]:
    path = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on "~$book.xlsx"
    if os.path.isfile(path):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        return [InputFile(path.absolute(), path.name, named=True)]
    if (parts := _WITH_SHEET.fullmatch(str(path))) and os.path.isfile(parts[1]):  # noqa: PTH113
        return [replace(*_files(Path(parts[1])), sheet=parts[2])]
    if os.path.isdir(path):  # noqa: PTH112
        matches = [path]
    else:
        matches = sorted(map(Path, glob.glob(str(path), recursive=True)))  # noqa: PTH207
    if not matches:
        raise InputError(
            "there is no such file or folder.", "Check the name and the path.", file=str(path)
        )
    files = [file for match in matches for file in (_under(match) if match.is_dir() else [match])]
    files = [file.absolute() for file in files if file.suffix.lower() not in NOT_TABLES]
    if not files:
        raise InputError(
            "it holds no tables.", "Give CSV, Excel, Parquet, JSON or SSIM files.", file=str(path)
        )
    # Folders may name an airport, a year or a direction.
    root = os.path.commonpath([file.parent for file in files])
    return [InputFile(f, f.relative_to(root).as_posix(), named=False) for f in dict.fromkeys(files)]


def _under(folder: Path) -> list[Path]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return [path for path in files if not _is_hidden(path.relative_to(folder).parts)]


def _is_hidden(parts: Iterable[str]) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def is_our_result(path: Path) -> bool:
    """Whether an earlier run wrote the file, by the list that it left beside its results."""
    for folder in path.parents[:3]:
        with suppress(OSError, ValueError, TypeError):
            listed = json.loads((folder / _MANIFEST).read_bytes())
            if path.relative_to(folder).as_posix() in listed:
                return True
    return False


def _members(file: Stream) -> dict[str, Stream]:
    """The tables in an archive by name, or else the file itself."""
    with damage_refused(), file.stored() as stored:
        if stored.read(len(_ZIP)) != _ZIP:
            return {"": file}
        archive = zipfile.ZipFile(stored)
        members = archive.infolist()
        unpacked = sum(member.file_size for member in members)
        check_expansion(unpacked, file.size)
        if any(member.filename in _WORKBOOK_PARTS for member in members):
            return {"": file}
        names = sorted(member.filename for member in members if not member.is_dir())
        names = [n for n in names if not _is_hidden(Path(n).parts)]
        names = [n for n in names if Path(n).suffix.lower() not in NOT_TABLES]
        # Each opening of a member reads the whole directory again, which is slow with hundreds.
        if len(names) > 1 and unpacked <= _UNPACKED_AT_ONCE:
            return {name: replace(file, source=archive.read(name)) for name in names}
    return {name: replace(file, member=name) for name in names}
