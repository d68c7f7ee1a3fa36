"""IATA SSIM chapter 7 schedules, expanded into a sheet of dated legs in local time."""

import re
from datetime import date
from itertools import combinations

import polars as pl

from aerostrata.ingest import limits
from aerostrata.ingest.files.held import held_body
from aerostrata.ingest.files.sheet import Sheet
from aerostrata.ingest.files.streams import Stream
from aerostrata.ingest.values.weekdays import operates_on

FORM = "IATA SSIM chapter 7"
HEADER = [
    *("SSIM airline", "flight", "origin", "destination", "scheduled departure"),
    *("scheduled arrival", "seats", "codeshare", "surface", "through", "service type", "aircraft"),
    *("departure terminal", "arrival terminal", "connects", "onward flight"),
]
# First position and length of each field of a leg record (type 3), counted from 1.
_LEG = {
    "suffix": (2, 1),
    "carrier": (3, 3),
    "number": (6, 4),
    "variation": (10, 2),
    "leg": (12, 2),
    "service": (14, 1),
    "first": (15, 7),
    "last": (22, 7),
    "weekdays": (29, 7),
    "rate": (36, 1),
    "origin": (37, 3),
    "leaves": (44, 4),
    "origin_offset": (48, 5),
    "departure_terminal": (53, 2),
    "destination": (55, 3),
    "arrives": (58, 4),
    "destination_offset": (66, 5),
    "arrival_terminal": (71, 2),
    "aircraft": (73, 3),
    "booking_classes": (76, 20),
    "overflow": (128, 1),
    "onward": (138, 7),
    "layover": (145, 1),
    "disclosure": (149, 1),
    "cabin": (173, 20),
}
_RECORD = 200
_OPEN = "00XXX00"
# In a cabin's configuration: containers, pallets, and the version code that ends it.
_NO_SEATS = r"(LL|PP)[0-9]*|V ?V.*"
# The traffic restrictions that allow no connection: no traffic (A), local traffic only (B), not
# displayed (H), technical landing (I), and stopover traffic only (M, T).
_NO_CONNECTIONS = list("ABHIMT")
# The service types of passengers and of cargo in a surface vehicle.
BY_ROAD = ["U", "V"]


def is_ssim(start: bytes) -> bool:
    leg = rb"\n3.{13}\d\d[A-Z]{3}\d\d\d\d[A-Z]{3}\d\d[ 1-7]{7}"
    titled = b"1AIRLINE STANDARD SCHEDULE" in start[:40].upper()
    return titled or bool(re.search(leg, b"\n" + start))


def ssim_sheet(stream: Stream, until: date | None) -> Sheet:
    """`until` ends the periods that are open."""
    text = stream.whole().decode("latin-1").removeprefix("\xef\xbb\xbf")
    lines = re.split(r"\r\n?|\n", text.rstrip("\r\n"))
    if len(lines) == 1:
        lines = [text[n : n + _RECORD] for n in range(0, len(text), _RECORD)]
    legs = _legs(pl.DataFrame({"written": lines}).with_row_index("line", 1), until)
    if until:
        # A far date stands for no end, too.
        far = (pl.col("last") - pl.col("first")).dt.total_days() > limits.PERIOD_DAYS
        legs = legs.with_columns(
            pl.when(far).then(pl.col("last").clip(None, until)).otherwise("last")
        )
    _check_periods(legs)
    legs = pl.concat([legs, _through(legs)]).sort("line", maintain_order=True)
    return Sheet([HEADER], lambda _: held_body(legs, _dated), form=FORM)


def _at(position: int, length: int) -> pl.Expr:
    return pl.col("written").str.slice(position - 1, length)


def _minutes(name: str) -> pl.Expr:
    hhmm = pl.col(name).cast(pl.Int32, strict=False)
    return hhmm.sign() * (hhmm.abs() // 100 * 60 + hhmm.abs() % 100)


def _legs(records: pl.DataFrame, until: date | None) -> pl.DataFrame:
    kind = _at(1, 1)
    leg = (kind == "3").cum_sum()
    # Data element 050, in a segment record under a leg, names the flight that really operates it.
    duplicate = (kind == "4") & (_at(31, 3) == "050")
    # Data element 170 gives a restriction that holds for passengers alone.
    own_segment = _at(37, 3) == pl.when(kind == "3").then(_at(*_LEG["destination"])).forward_fill()
    barred = (kind == "4") & (_at(31, 3) == "170") & own_segment & _at(40, 1).is_in(_NO_CONNECTIONS)
    # The leg record has one restriction for each later stop, placed by that stop's leg number.
    restriction = _at(150, 11).str.slice(pl.col("leg").cast(pl.Int32, strict=False) - 1, 1)
    open_end = pl.when(pl.col("last") == _OPEN).then(pl.lit(until, pl.Date))
    return (
        records.with_columns(
            season=pl.when(kind == "2").then(_at(15, 14)).forward_fill(),
            utc=pl.when(kind == "2").then(_at(2, 1) == "U").forward_fill().fill_null(False),
            duplicate=duplicate.any().over(leg),
            barred=barred.any().over(leg),
        )
        .filter(kind == "3")
        .with_columns(**{name: _at(*place).str.strip_chars() for name, place in _LEG.items()})
        .with_columns(
            *map(_minutes, ["leaves", "arrives", "origin_offset", "destination_offset"]),
            first=_period_end("first", 0),
            last=_period_end("last", 7).fill_null(open_end),
            seats=pl.coalesce(map(_seats, ["cabin", "booking_classes"])),
            connects=~pl.col("barred") & ~restriction.is_in(_NO_CONNECTIONS).fill_null(False),
            codeshare=pl.col("duplicate") | pl.col("disclosure").is_in(["L", "Z"]),
            surface=pl.col("service").is_in(BY_ROAD)
            | pl.col("aircraft").is_in(["BUS", "TRN", "TRS", "RFS", "LMO", "LCH"]),
            # After a layover of a day or more, the next flight of that number is not the one meant.
            onward=pl.when(pl.col("layover").is_in(["", "0"])).then("onward"),
            through=False,
        )
    )


def _seats(field: str) -> pl.Expr:
    """The sum of the seats by class, as in F008C038Y198, or null if the field has no numbers."""
    seats = pl.col(field).str.replace_all(_NO_SEATS, "").str.extract_all(r"[0-9]{1,3}")
    return seats.cast(pl.List(pl.Int32)).list.sum().replace(0, None)


def _period_end(name: str, start: int) -> pl.Expr:
    """An open end of a period is that of the carrier's whole schedule."""
    season = pl.col("season").str.slice(start, 7)
    written = pl.when(pl.col(name) == _OPEN).then(season).otherwise(name)
    return written.str.to_date("%d%b%y", strict=False)


def _check_periods(legs: pl.DataFrame) -> None:
    days = (pl.col("last") - pl.col("first")).dt.total_days()
    endless = pl.col("last").is_null() & (_at(*_LEG["last"]) == _OPEN)
    too_long = legs.filter((days > limits.PERIOD_DAYS) | endless)
    if too_long.height:
        raise limits.open_period(f"the period on line {too_long['line'][0]}")
    dated = days * pl.col("weekdays").str.count_matches(r"\d") / 7
    limits.check_dated_flights(legs.select(dated.sum()).item())


def _through(legs: pl.DataFrame) -> pl.DataFrame:
    """A row for each pair of stops that a service of several legs links with no change."""
    service = ["carrier", "number", "suffix", "variation", "overflow"]
    # A file may hold one service several times: each starts again at its first leg.
    runs = legs.with_row_index("row").with_columns(run=(pl.col("leg") == "01").cum_sum())
    rows = runs.group_by("run", *service).agg("row")["row"]
    pairs = [
        pair
        for run in rows.filter(rows.list.len().is_between(2, limits.STOPS)).to_list()
        for pair in combinations(run, 2)
    ]
    first, last = [a for a, _ in pairs], [b for _, b in pairs]
    return legs[first].with_columns(legs["destination"].gather(last), through=pl.lit(True))


def _dated(legs: pl.DataFrame) -> pl.DataFrame:
    """One row for each date of operation. The period and weekdays are those of the leg itself."""
    day = pl.col("day")
    week = (day - pl.col("first")).dt.total_days() // 7
    # A frequency rate of 2 means every second week.
    runs = operates_on(day) & ((pl.col("rate") != "2") | (week % 2 == 0))
    here, there = pl.col("origin_offset"), pl.col("destination_offset")
    leaves = pl.col("leaves") + pl.when("utc").then(here).otherwise(0)
    arrives = pl.col("arrives") + pl.when("utc").then(there).otherwise(0)
    # No leg lasts a day, so the arrival's date follows, also where its variation is left blank.
    block = (arrives - there - (leaves - here)) % 1440
    midnight = day.cast(pl.Datetime("ms"))
    dated = legs.with_columns(day=pl.date_ranges("first", "last")).explode("day").filter(runs)
    never = legs.join(dated, on="line", how="anti")
    return (
        pl.concat([dated, never], how="diagonal")
        .select(
            "carrier",
            pl.col("number") + pl.col("suffix"),
            "origin",
            "destination",
            (midnight + pl.duration(minutes=leaves)).alias("leaves"),
            (midnight + pl.duration(minutes=leaves - here + block + there)).alias("arrives"),
            *("seats", "codeshare", "surface", "through", "service", "aircraft"),
            *("departure_terminal", "arrival_terminal", "connects", "onward", "line", "written"),
        )
        .sort("line", maintain_order=True)
    )
