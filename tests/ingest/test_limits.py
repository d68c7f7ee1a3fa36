"""A file past a limit is refused before it is held in memory."""

import io
import re
import zipfile

import polars as pl
import pytest

from aerostrata import InputError, read
from aerostrata.ingest import limits

LOG = pl.DataFrame({"from": "FRA", "to": "MAD", "atd": [f"2024-05-01 08:{n}" for n in (10, 20)]})


@pytest.mark.parametrize(
    ("name", "write", "limit"),
    [("log.xlsx", LOG.write_excel, "WORKBOOK_CELLS"), ("log.json", LOG.write_json, "JSON_BYTES")],
)
def test_a_full_sheet_and_a_long_json_file_are_refused(tmp_path, monkeypatch, name, write, limit):
    write(tmp_path / name)
    assert read(tmp_path / name).audit.used == 2
    monkeypatch.setattr(limits, limit, 8)
    with pytest.raises(InputError, match=rf"{name}: .* which is the limit"):
        read(tmp_path / name)


def test_a_sheet_that_does_not_state_its_size_is_measured(tmp_path, monkeypatch):
    LOG.write_excel(stated := io.BytesIO())
    with zipfile.ZipFile(stated) as book, zipfile.ZipFile(tmp_path / "log.xlsx", "w") as copy:
        for name in book.namelist():
            copy.writestr(name, re.sub(rb"<dimension [^>]*>", b"", book.read(name)))
    assert read(tmp_path / "log.xlsx").audit.used == 2
    monkeypatch.setattr(limits, "WORKBOOK_CELLS", 8)
    with pytest.raises(InputError, match="its last is C3"):
        read(tmp_path / "log.xlsx")
