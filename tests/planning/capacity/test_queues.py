from collections import deque
from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest

from aerostrata.core.errors import InputError
from aerostrata.planning.capacity import queues
from aerostrata.planning.capacity.envelope import envelope, sustained_limits


def expected(arrivals, departures=(), airport="FRA"):
    """These counts from midnight, and empty hours to the end of the last day."""
    hours = -(-max(len(arrivals), len(departures)) // 24) * 24
    return pl.DataFrame(
        {
            "airport": airport,
            "date": [date(2024, 7, 1) + timedelta(hour // 24) for hour in range(hours)],
            "hour": [hour % 24 for hour in range(hours)],
            "arrivals": [*arrivals, *[0] * (hours - len(arrivals))],
            "departures": [*departures, *[0] * (hours - len(departures))],
        }
    ).with_columns(movements=pl.col("arrivals") + pl.col("departures"))


def simulated(arrivals, departures, limits):
    """Single flights, first come first served, second by second: their minutes of delay.

    Each limit earns slots at its rate, and can save up only two.
    """
    lines = [
        deque((hour + (i + 0.5) / n) * 3600 for hour, n in enumerate(counts) for i in range(n))
        for counts in (arrivals, departures)
    ]
    slots, waited, second = [1.0, 1.0, 1.0], 0.0, 0
    while any(lines):
        second += 1
        slots = [min(s + limit / 3600, 2) for s, limit in zip(slots, limits, strict=True)]
        ready = [k for k in (0, 1) if lines[k] and lines[k][0] <= second and slots[k] >= 1]
        if ready and slots[2] >= 1:
            first = min(ready, key=lambda k: lines[k][0])
            waited += second - lines[first].popleft()
            slots[first] -= 1
            slots[2] -= 1
    return waited / 60


def test_the_textbook_triangle():
    # 10 too many in each of two hours, and then 10 an hour to spare: a base of 4 h, 20 high.
    found = queues(expected([40, 40, 20, 20]), 30)
    assert found.hours["queue"][:5].to_list() == [10, 20, 10, 0, 0]
    assert found.hours["delay_minutes"][:5].to_list() == [300, 900, 900, 300, 0]
    assert found.dates.row(0)[2:] == (2, 2, 20, 2400, 20)


@pytest.mark.parametrize("limits", [(900, 900, 70), (34, 38, 900), (38, 42, 70), (33, 60, 72)])
def test_the_delay_is_that_of_single_flights_in_a_simulation(limits):
    arrivals, departures = np.random.default_rng(1).integers(20, 65, (2, 8)).tolist()
    capacity = dict(zip(("arrivals", "departures", "movements"), limits, strict=True))
    delay = queues(expected(arrivals, departures), capacity).summary()["delay_minutes"]
    assert delay > 10_000
    assert delay == pytest.approx(simulated(arrivals, departures, limits), rel=0.05)


def test_one_directions_limit_leaves_the_other_alone():
    hours = queues(expected([30], [50]), "Arrivals=20, both=100").hours
    assert hours["arrivals_queue", "departures_queue"].row(0) == (10, 0)


def test_a_curfew_from_a_file_holds_flights_over_midnight(tmp_path):
    path = tmp_path / "limits.csv"
    path.write_text("Airport;Hour;Total\nEDDF;23:00-02:00;0\nfra;02:00-22:59;60\nZRH;5;1\n")
    found = queues(expected([0] * 23 + [6, 0]), str(path))
    assert found.hours["queue"][22:27].to_list() == [0, 6, 6, 6, 0]
    assert found.dates["delay_minutes"].to_list() == [180, 2 * 360 + 18]
    assert found.capacity_label == "limits.csv"
    assert "still holds 6 flights" in queues(expected([0] * 23 + [6]), path).notes[0]


def test_an_airport_that_the_file_lacks_has_no_limit_and_is_named():
    both = pl.concat([expected([30]), expected([30], airport="ZRH")])
    found = queues(both, pl.DataFrame({"airport": ["ZRH"], "arrivals": [20]}))
    assert found.dates["longest_queue"].to_list() == [0, 10]
    assert found.notes == ("The capacity has no limit for FRA.",)


def test_bare_totals_queue_and_daily_totals_do_not():
    totals = expected([30]).with_columns(arrivals=0)
    assert queues(totals, 20).hours["queue", "arrivals_queue"].row(0) == (10, None)
    with pytest.raises(InputError, match="has only their sum"):
        queues(totals, "arrivals=20")
    daily = expected([1500]).head(1).with_columns(hour=pl.lit(None, pl.Int64))
    assert queues(daily, "1,400").dates.row(0)[2:] == (1, 1, None, None, None)


@pytest.mark.parametrize(
    ("capacity", "cause"),
    [
        (0, "1 or more"),
        ("lots", "not understood"),
        ("44,48", "not understood"),
        ("arrivals=4,arrivals=5", "not understood"),
        (pl.DataFrame({"airport": ["FRA."], "total": [4]}), "'FRA.' is not known"),
        ("runway=3", "runway"),
        ("sustained", "past traffic"),
        ("absent.csv", "absent.csv"),
        (pl.DataFrame({"hour": ["6-22"], "arrivals": [4]}), "'6-22'"),
        (pl.DataFrame({"hour": [24], "arrivals": [4]}), "'24'"),
        (pl.DataFrame({"hour": [6, 6], "arrivals": [4, 5]}), "cover 06:00"),
        (pl.DataFrame({"hour": [6], "arrivals": ["many"]}), "'many'"),
        (pl.DataFrame({"hour": [6], "season": ["S24"], "total": [4]}), "'season'"),
        (pl.DataFrame({"airport": ["ZRH"], "total": [4]}), "no limit for FRA"),
    ],
)
def test_a_capacity_that_cannot_be_used_is_refused(capacity, cause):
    with pytest.raises(InputError, match=cause):
        queues(expected([30]), capacity)


def test_the_envelope_is_what_was_reached_often_and_not_once():
    pairs = [(10, 10)] * 470 + [(40, 15)] * 9 + [(30, 30)] * 10 + [(12, 45)] * 10 + [(90, 90)]
    flown = expected(*zip(*pairs, strict=True))
    assert envelope(flown).rows() == [(12, 45, 11), (30, 30, 11), (40, 15, 10)]
    limits = {name: limit[0] for name, limit in sustained_limits(flown).items()}
    assert limits == {"arrivals": 40, "departures": 45, "movements": 60}
