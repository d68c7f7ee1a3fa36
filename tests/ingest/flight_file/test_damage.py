"""A flights.parquet with damaged bytes is refused, though its pages may still decode."""

import io

import polars as pl
import pytest

import aerostrata as ae


@pytest.fixture(scope="module")
def content():
    traffic = ae.sample("jfk_2013").between("2013-01-01", "2013-01-20")
    return traffic.counts(flights=True).files()["flights.parquet"]


def rewritten(content, keys, change=lambda table: table):
    metadata, file = pl.read_parquet_metadata(io.BytesIO(content)), io.BytesIO()
    table = change(pl.read_parquet(content))
    table.write_parquet(file, metadata={key: metadata[key] for key in keys}, compression="snappy")
    return io.BytesIO(file.getvalue())


def test_zeroed_bytes_are_refused_wherever_they_are(content):
    for start in range(4, len(content) - 512, len(content) // 40):
        with pytest.raises(ae.InputError, match="damaged"):
            ae.read(io.BytesIO(content[:start] + bytes(512) + content[start + 512 :]))


def test_a_file_written_again_with_its_metadata_opens(content):
    again = ae.read(rewritten(content, ["aerostrata", "aerostrata:checksum"]))
    assert again.movements().equals(ae.read(io.BytesIO(content)).movements())


@pytest.mark.parametrize("column", ["date", "local_departure", "scheduled_departure"])
def test_an_earlier_releases_file_with_times_in_1970_is_refused(content, column):
    def zeroed(table):
        zero = pl.lit(0).cast(table[column].dtype)
        return table.with_columns(pl.when(pl.row_index() >= 64).then(column).otherwise(zero))

    assert ae.read(rewritten(content, ["aerostrata"])).days == 20
    with pytest.raises(ae.InputError, match="damaged"):
        ae.read(rewritten(content, ["aerostrata"], zeroed))
