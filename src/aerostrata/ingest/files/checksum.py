"""A checksum in the Parquet files that we write, since damaged pages may decode to other values."""

import io
import zlib
from collections.abc import Mapping

import polars as pl

from aerostrata.core.errors import InputError

KEY = "aerostrata:checksum"
_PLACEHOLDER = "size and CRC-32 go here."


def checksummed_parquet(table: pl.DataFrame, metadata: Mapping[str, str], group_rows: int) -> bytes:
    """The table as a Parquet file, whose metadata has the file's own size and CRC-32."""
    file = io.BytesIO()
    table.write_parquet(file, metadata={**metadata, KEY: _PLACEHOLDER}, row_group_size=group_rows)
    content = file.getvalue()
    before, _, after = content.rpartition(_PLACEHOLDER.encode())
    return before + _checksum(content, len(before)).encode() + after


def check_unchanged(content: bytes, stated: str) -> None:
    """Refuse a file that differs from its stated checksum.

    Damage leaves the size as it was. A file of another size was written again by a program that
    copied the metadata.
    """
    found = _checksum(content, content.rfind(stated.encode()))
    if found != stated and found.split()[0] == stated.partition(" ")[0]:
        raise InputError(
            "it is damaged: its bytes are not those that aerostrata wrote.",
            "Copy it again, or write it again from its sources.",
        )


def _checksum(content: bytes, position: int) -> str:
    """The size and the CRC-32 of all bytes but those of the checksum, which is at `position`."""
    with memoryview(content) as view:
        crc = zlib.crc32(view[position + len(_PLACEHOLDER) :], zlib.crc32(view[:position]))
    return f"{len(content):015} {crc:08x}"
