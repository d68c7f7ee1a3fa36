"""What a result holds, on whole, thin and odd data."""

import json

import numpy as np
import polars as pl
import polars.selectors as cs
import pytest
from polars.testing import assert_frame_equal

import aerostrata as ae
from aerostrata.days.model.discriminant import Discriminant
from benchmarks.planted_days import hourly_table, planted_year
from tests.days.samples import on, typed, year

COUNTS, TRUTH = planted_year(11, 3)
TABLE = hourly_table(COUNTS)
DAILY = TABLE.group_by("airport", "date").agg(pl.sum("arrivals", "departures"))
both_methods = pytest.mark.parametrize("paper", [False, True])


def test_each_type_is_described_by_its_own_days():
    result = typed(COUNTS)
    labels = result.days["type"].to_numpy()
    assert result.types["total"].is_sorted(descending=True)
    for row in result.types.iter_rows(named=True):
        own = COUNTS[labels == row["type"]]
        assert row["days"] == len(own)
        assert row["total"] == pytest.approx(own.sum() / len(own), abs=0.01)
        band = result.bands.filter(type=row["type"], direction="arrivals")
        assert band["low"].to_list() == pytest.approx(np.percentile(own[:, 0], 10, 0), abs=0.01)
        assert band["high"].to_list() == pytest.approx(np.percentile(own[:, 0], 90, 0), abs=0.01)
        chosen = result.days.filter(date=row["representative"])
        assert chosen["type"].item() == row["type"]
        assert row["total_low"] < chosen["total"].item() < row["total_high"]
    by_month = result.days.group_by("type", month=pl.col("date").dt.month()).len()
    assert sorted(by_month.rows()) == result.months.filter(pl.col("days") > 0)[:, 1:4].rows()


def test_firmness_falls_from_the_centre_to_the_border():
    discriminant = Discriminant(np.eye(1), np.array([[0.0], [10.0]]), np.ones(2, bool))
    days = np.array([[-3], [0], [2.5], [5], [9]])
    labels = discriminant.labels(days, np.zeros(5, int))
    assert labels.tolist() == [0, 0, 0, 0, 1]
    assert discriminant.firmness(days, labels).tolist() == pytest.approx([1, 1, 0.5, 0, 0.8])


def test_the_calendar_decides_until_another_type_is_much_nearer():
    discriminant = Discriminant(np.eye(1), np.array([[0.0], [10.0]]), np.zeros(2, bool), prior=30)
    # 6 is nearer to the second by 36 - 16, and 7 by 49 - 9.
    assert discriminant.labels(np.array([[6], [7]]), np.zeros(2, int)).tolist() == [0, 1]


@both_methods
def test_missing_days_have_a_note_and_no_type(paper):
    gone = [on(day) for day in range(50, 60)]
    days = typed(TABLE.filter(~pl.col("date").is_in(gone)), paper=paper).days
    untyped = days.filter(pl.col("type").is_null())
    assert untyped["date"].to_list() == gone
    assert untyped["note"].str.starts_with("Missing").all()
    assert (
        days.drop_nulls("type")["total"].to_list()
        == np.delete(COUNTS.sum(axis=(1, 2)), range(50, 60)).tolist()
    )


@both_methods
@pytest.mark.parametrize(
    ("table", "features", "words"),
    [
        (TABLE.drop("arrivals"), "departures total departure_peak trough", "departures only"),
        (TABLE.drop("departures"), "arrivals total arrival_peak trough", "arrivals only"),
        (DAILY, "arrivals departures total", "daily totals only"),
        (DAILY.select("airport", "date", movements="arrivals"), "total", "their total"),
    ],
)
def test_the_features_that_exist_are_used(table, features, words, paper):
    result = typed(table, paper=paper)
    assert result.features == tuple(features.split())
    assert any(words in note for note in result.notes)
    assert result.k > 1


def test_a_window_that_the_data_lacks_is_refused():
    with pytest.raises(ae.InputError, match="daily totals only"):
        typed(DAILY, windows="peak=11-12")


@both_methods
@pytest.mark.parametrize("k", [None, 4])
@pytest.mark.parametrize(
    ("counts", "most"),
    [
        (COUNTS[:1], 1),
        (COUNTS[:2], 2),
        (COUNTS[:5], 4),
        (COUNTS[[0] * 10], 1),
        (COUNTS[[0, 1] * 6], 2),
    ],
    ids=["one", "two", "five", "identical", "two kinds"],
)
def test_few_or_identical_days_give_whole_answers(counts, most, k, paper):
    result = typed(counts, paper=paper, k=k, stability=True)
    assert 1 <= result.k <= most
    assert result.types["days"].min() >= 1
    for table in result.tables().values():
        assert np.isfinite(table.select(cs.float()).fill_null(0).to_numpy().astype(float)).all()
    json.dumps(result.summary(), allow_nan=False)
    assert (k is not None and result.k != k) == any("too few" in note for note in result.notes)


@both_methods
def test_row_order_changes_nothing(paper):
    shuffled = TABLE.sample(fraction=1, shuffle=True, seed=1)
    first, second = typed(TABLE, paper=paper), typed(shuffled, paper=paper)
    for name, table in first.tables().items():
        assert_frame_equal(table, second.tables()[name], check_exact=True)
    assert first.files() == second.files()


def test_stability_is_saved_on_request():
    assert "stability" not in typed(COUNTS).tables()
    result = typed(COUNTS, stability=True)
    assert result.tables()["stability"]["k"].to_list() == [3] * 10
    assert result.summary()["airports"]["TSN"]["stability"] > 0.98


@pytest.fixture(scope="module")
def several():
    rare = np.zeros_like(COUNTS)
    rare[::30, 0, 9] = 1
    parts = {"TSN": COUNTS, "PEK": year(), "SHA": COUNTS[:1], "XIY": rare}
    return ae.read(pl.concat(hourly_table(counts, code) for code, counts in parts.items()))


@both_methods
def test_all_airports_are_typed_as_each_alone_and_the_rest_are_explained(several, paper):
    result = ae.similar_days(several, paper=paper)
    assert set(result.airports) == {"TSN", "PEK"}
    for code in result.airports:
        alone = ae.similar_days(several, code, paper=paper)
        for name in ("days", "types", "regimes", "periods"):
            assert_frame_equal(result.tables()[name].filter(airport=code), getattr(alone, name))
    assert dict(result.passed_over.rows()) == {
        "SHA": "fewer than two whole days",
        "XIY": "less than one movement a day",
    }
    assert "Passed over SHA: fewer than two whole days." in result.notes


def test_no_usable_airport_is_an_error():
    with pytest.raises(ae.InputError, match="TSN: fewer than two whole days"):
        ae.similar_days(ae.read(hourly_table(COUNTS[:1])))
