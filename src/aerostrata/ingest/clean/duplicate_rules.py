"""Judge which of the rows that look alike are one flight, and which row is kept for it.

No verdict depends on the order of rows or files, except between rows that are equal.
"""

import polars as pl

from aerostrata.ingest.records.batch import (
    ACTUAL,
    ENDS,
    PLANNED,
    REASONS,
    SCHEDULED,
    Reason,
    Status,
)
from aerostrata.ingest.records.schemas import ACTUAL_INSTANTS, PARTICULARS, PLANNED_INSTANTS
from aerostrata.reference.airports import Places

# A later export may correct a time by this much, and no aircraft flies one route twice in it.
_CORRECTION_MINUTES = 30
# The minutes from one stop to the next, with the time on the ground.
_SHORTEST_LEG = 45
# No flight is planned to land before it leaves, or to take so long.
_PLANNED_MINUTES = pl.col(PLANNED_INSTANTS[1]) - pl.col(PLANNED_INSTANTS[0])
_IMPOSSIBLE = ~_PLANNED_MINUTES.is_between(0, 22 * 60).fill_null(True)
_TIMES = (*SCHEDULED, *ACTUAL)
_KIND = pl.when(pl.col("status").is_in([Status.STOP, Status.THROUGH])).then("status")
_FURTHER = (
    *PLANNED_INSTANTS,
    "service",
    "charter",
    "connects",
    "marketing_carrier",
    "seats",
    "passengers",
    *PARTICULARS,
)


def mergeable(rows: pl.DataFrame) -> list[str]:
    """The columns that a flight's best row takes from its other rows, where it lacks them."""
    return [*_TIMES, *(name for name in _FURTHER if name in rows)]


def copies(rows: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Settle the keys whose rows are all equal, as most are in exports that overlap.

    Returns the rows that are copies, and those that are left to judge.
    """
    alike = rows.drop("source", "file", "piece", "block", "row").hash_rows()
    mixed = rows["key"].filter(alike.is_first_distinct() & ~rows["key"].is_first_distinct())
    unclear = rows["key"].is_in(mixed.implode())
    equal = rows.filter(~unclear)
    flight = pl.col("key")
    if equal["flight"].has_nulls():
        nth = pl.col("row").cum_count().over("key", "file")
        flight = pl.struct("key", pl.when(pl.col("flight").is_null()).then(nth)).hash()
    again = equal.filter(~flight.is_first_distinct())
    return again.with_columns(reason=pl.lit(Reason.DUPLICATE, REASONS)), rows.filter(unclear)


def by_number(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows with one number, route and day are one flight if any of their times agrees."""
    # An airline's IATA code in one file may be its ICAO code in another, or be left out.
    letters = pl.col("carrier").cast(pl.String).str.len_bytes()
    alike = letters.n_unique().over("key") == 1
    rows = _best_first(rows).with_columns(
        key=pl.struct("key", "origin", "destination", _KIND, pl.when(alike).then("carrier")).hash(),
        # Of a flight with only a date, the date is all that can agree.
        start=pl.when(pl.all_horizontal(pl.col(_TIMES).is_null())).then("start"),
    )
    dropped = []
    for time in (*_TIMES, "start"):
        rows = rows.filter(pl.col("key").is_duplicated() | pl.col("merged"))
        rows, others = _one_of_each(rows.sort("key", time, "file"), _same_time(time))
        dropped.append(others)
    rows, others = _one_of_each(rows, _two_halves())
    return pl.concat([rows, *dropped, others])


def by_date(sources: list[int], rows: pl.DataFrame) -> pl.DataFrame:
    """A flight of these `sources`, which give only dates, is the one that another has timed."""
    dated = pl.col("source").is_in(sources)
    rows = rows.filter((dated.any() & ~dated.all()).over("key"))
    # Its midnights stand for the whole day, and must not fill the other row's blanks.
    rows = _best_first(rows.with_columns(pl.when(~dated).then(pl.col(ACTUAL)).name.keep()))
    timed = pl.col("rank").filter(~dated).min().over("key")
    return pl.concat(_one_of_each(rows, pl.when(dated).then(timed).otherwise("rank")))


def by_one_end(far_end: str, rows: pl.DataFrame) -> pl.DataFrame:
    """As `by_number`, where one table has no far ends: its flights take the other table's."""
    known = pl.col(far_end).fill_null(pl.col(far_end).drop_nulls().first().over("key"))
    return by_number(rows.filter(pl.col(far_end).has_nulls().over("key")).with_columns(known))


def across_logs(rows: pl.DataFrame) -> pl.DataFrame:
    """As `by_number`, for two logs that name a flight differently, as by its call sign."""
    rows = rows.filter(pl.col("source").n_unique().over("key") > 1)
    return by_number(rows.with_columns(carrier=pl.lit(None, rows["carrier"].dtype)))


def retimed(verdicts: pl.DataFrame) -> pl.DataFrame:
    """From `by_number`: the flights to which two files give one kind of time, far apart."""
    pair = (pl.len() == 2) & (pl.n_unique("source") == 2) & (pl.n_unique("carrier") == 1)
    timed = pl.any_horizontal(pl.col(time).count() == 2 for time in _TIMES)
    return verdicts.filter(PLANNED).filter((pair & timed).over("key"))


def by_minute(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows with one route and minute: marked codeshares, and duplicates that have no number."""
    rows = _best_first(rows).with_columns(
        key=pl.struct("key", "origin", "destination", _KIND).hash()
    )
    shared = rows.clear()
    if "operator" in rows:
        marketing = pl.col("rank").is_in(_marketing(rows).implode())
        shared = rows.filter(marketing).with_columns(reason=pl.lit(Reason.CODESHARE, REASONS))
        rows = rows.filter(~marketing)
    # Equal rows of one file are different flights: the n-th meets the n-th of another file.
    known = [pl.col(c).fill_null(pl.col(c).min().over("key")) for c in ACTUAL]
    carrier = pl.col("carrier").to_physical()
    alike = pl.struct("key", *known, carrier.fill_null(carrier.min().over("key"))).hash()
    numbered = pl.col("flight").is_not_null()
    rows = (
        rows.with_columns(key=alike)
        .sort(~numbered, "rank")
        .with_columns(rank=pl.int_range(pl.len(), dtype=pl.UInt32))
    )
    nth = pl.int_range(pl.len())
    occurrence = pl.when(numbered).then(nth.over("key")).otherwise(nth.over("key", "file"))
    rows, others = _one_of_each(rows, pl.struct("key", occurrence).hash())
    return pl.concat([rows, shared, others])


def by_aircraft(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows with one route and the same planned and actual minutes: unmarked codeshares.

    Their registrations may say otherwise. The operator's row is taken to be the one with a
    registration, or else the lowest number, as sellers number their codeshares in the thousands.
    """
    airframe = pl.col("airframe") if "airframe" in rows else pl.lit(None, pl.UInt32)
    suspect = pl.col("suspect").fill_null(False)
    flew = pl.any_horizontal(
        pl.col(planned).is_not_null() & pl.col(actual).is_not_null()
        for planned, actual in zip(SCHEDULED, ACTUAL, strict=True)
    )
    # A feed may have a flight before it has landed, or with another day's arrival.
    left, came = (*ENDS, "scheduled_departure", "departure"), ("scheduled_arrival", "arrival")
    own = [pl.when(~_IMPOSSIBLE).then(time) for time in came]
    known = (pl.when(pl.col("departure").is_not_null()).then(t.max().over(left)) for t in own)
    key = pl.struct(*left, *map(pl.Expr.fill_null, own, known)).hash()
    order = ("suspect", _IMPOSSIBLE, pl.col("airframe").is_null(), "flight", "carrier", "rank")
    rows = (
        _best_first(rows.filter(flew | (pl.col("status") == Status.CANCELLED)))
        .with_columns(key=key, suspect=suspect, airframe=airframe)
        .sort(order, nulls_last=True)
        .with_columns(rank=pl.int_range(pl.len(), dtype=pl.UInt32))
    )
    airframe = pl.col("airframe").fill_null(pl.col("airframe").min().over("key"))
    # In a table with no flight numbers, equal rows are different flights.
    nth = pl.int_range(pl.len()).over("key", "carrier", "flight", "arrival")
    nth = pl.when(rows.get_column("has_numbers", default=False)).then(0).otherwise(nth)
    aircraft = pl.struct("key", airframe, nth=nth).hash()
    rank = pl.col("rank")
    kept, others = _one_of_each(
        rows, pl.when("suspect").then(rank.min().over(aircraft)).otherwise(rank)
    )
    return pl.concat([kept, others.with_columns(reason=pl.lit(Reason.CODESHARE, REASONS))])


def by_registration(rows: pl.DataFrame) -> pl.DataFrame:
    """Rows with one aircraft, route and time, or date alone, under several airlines: codeshares.

    An aircraft may fly a route twice a day, so the airline with most such rows keeps them all.
    """
    tail = pl.col("tail") if "tail" in rows else pl.lit(None, pl.UInt32)
    rows = rows.with_columns(tail=tail).drop_nulls(["tail", "carrier"])
    aircraft = ["key", *ENDS, "tail", "status"]
    rows = rows.sort(
        pl.len().over(*aircraft, "carrier"), "flight", "carrier", descending=[True, False, False]
    )
    sold = rows.filter(pl.col("carrier") != pl.col("carrier").first().over(aircraft))
    return sold.with_columns(reason=pl.lit(Reason.CODESHARE, REASONS))


def by_stop(places: Places, end: str, rows: pl.DataFrame) -> pl.DataFrame:
    """Rows with one flight, airport and minute: a table lists it once for each stop that it serves.

    Its own leg is taken to be the shortest, in time or else in distance. A longer row loses its
    times at this `end`. It is then the leg that links its far stop to the nearer one, or a
    duplicate if it has no time there.
    """
    rows = rows.with_columns(km=places.km_between(rows["origin"], rows["destination"]))
    minutes = _PLANNED_MINUTES.fill_null(pl.col("arrival") - pl.col("departure"))
    rows = rows.sort("reason", minutes, "km", "file", "piece", "block", "row", nulls_last=True)
    here = ENDS.index(end)
    # A flight that ran on time has its plan's minute, and is no further stop of it.
    service = (pl.col("key"), pl.col("carrier"), pl.col("status"), pl.col(ACTUAL[here]).is_null())
    far = pl.col(ENDS[1 - here])
    # Two stops cannot be minutes apart, so such rows are two versions of one leg.
    nearer = pl.when(minutes.diff() >= _SHORTEST_LEG).then(far.shift())
    further = rows.with_columns(nearer=nearer.over(service))
    further = further.filter(~pl.struct(service).is_first_distinct())
    one_ended = pl.coalesce(SCHEDULED[1 - here], ACTUAL[1 - here]).is_null()
    instants = ACTUAL_INSTANTS[2 * here : 2 * here + 2]
    times = (SCHEDULED[here], ACTUAL[here], PLANNED_INSTANTS[here], *instants)
    return further.with_columns(
        *(pl.when(one_ended).then(time).alias(time) for time in times if time in further),
        pl.coalesce(pl.when(far != pl.col("nearer")).then("nearer"), end).alias(end),
        reason=pl.when(one_ended).then(pl.lit(Reason.DUPLICATE, REASONS)).otherwise("reason"),
    )


def _best_first(rows: pl.DataFrame) -> pl.DataFrame:
    """Rank the rows: the one that flew, knows most, and has the latest times comes first."""
    known = [pl.sum_horizontal(pl.col(times).is_not_null()) for times in (ACTUAL, SCHEDULED)]
    later: list[pl.Expr | str] = [
        *known,
        ~_IMPOSSIBLE,
        *_TIMES,
        *(["seats"] if "seats" in rows else []),
        "status",
    ]
    earlier = ["reason", "file", "piece", "block", "row"]
    order = [True] * len(later) + [False] * len(earlier)
    ranked = rows.sort("key", *later, *earlier, descending=[False, *order], nulls_last=True)
    return ranked.with_row_index("rank").with_columns(merged=False)


def _same_time(time: str) -> pl.Expr:
    """A number for each flight, in rows sorted by key and time."""
    gap, letters = pl.col(time).diff(), pl.col("carrier").cast(pl.String).str.len_chars()
    named = pl.max_horizontal(letters, letters.shift()) > 3
    corrected = (
        (gap <= _CORRECTION_MINUTES)
        & (pl.col("file").diff() != 0)
        # An airline's name cannot be matched to a code, so only equal times show one flight.
        & (
            ~named.fill_null(False)
            | (pl.col("carrier") == pl.col("carrier").shift()).fill_null(True)
        )
        & pl.col("origin").ne_missing(pl.col("destination"))
    )
    same = (pl.col("key") == pl.col("key").shift()) & ((gap == 0) | corrected)
    return (~same.fill_null(False)).cum_sum()


def _two_halves() -> pl.Expr:
    """A departure in one airport's log and its arrival in the other's are one flight."""
    leaves, comes = (pl.col(time).is_not_null() for time in ACTUAL)
    halves = ((leaves & ~comes).sum() == 1) & ((comes & ~leaves).sum() == 1) & (pl.len() == 2)
    apart = halves & (pl.col("file").n_unique() == 2)
    return pl.when(apart.over("key")).then(pl.col("rank").min().over("key")).otherwise("rank")


def _one_of_each(rows: pl.DataFrame, flight: pl.Expr) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The best row of each flight, with what only the others have; and the others."""
    rows = rows.with_columns(same=flight).sort("rank")
    best = pl.col("same").is_first_distinct()
    others = rows.filter(~best)
    times = others.group_by("same").agg(pl.col(mergeable(rows)).max().name.prefix("other "))
    kept = rows.filter(best).join(times, on="same", how="left")
    # The times of a diverted flight's earlier version are not its own.
    open_ = pl.col("status") == Status.FLOWN
    filled = {t: pl.col(t).fill_null(pl.when(open_).then(f"other {t}")) for t in mergeable(rows)}
    gained = pl.any_horizontal(pl.col(t).is_null() & new.is_not_null() for t, new in filled.items())
    kept = kept.with_columns(**filled, merged=pl.col("merged") | gained)
    others = others.with_columns(reason=pl.lit(Reason.DUPLICATE, REASONS))
    return kept.select(others.columns).drop("same"), others.drop("same")


def _marketing(rows: pl.DataFrame) -> pl.Series:
    """The ranks of marked rows whose aircraft another row of that minute stands for."""
    name, operator = pl.col("name").fill_null(""), pl.col("operator")
    rows = rows.sort("name", "rank").with_row_index("order")
    marked, unmarked = rows.drop_nulls("operator"), rows.filter(operator.is_null())
    # A mark may name a flight, its airline, or nothing.
    starts = [name, pl.col("carrier").cast(pl.String), *(name.str.head(n) for n in (0, 2, 3))]
    operated = pl.concat(unmarked.select("key", operator=start) for start in starts)
    found = [marked.join(operated, on=["key", "operator"], how="semi")["rank"]]
    # With no unmarked row, those that name each other or the same operator keep their first.
    for mine, theirs in (("operator", "operator"), ("name", "operator"), ("operator", "name")):
        first = rows.group_by("key", pl.col(theirs).alias(mine)).agg(first=pl.min("order"))
        later = marked.join(first, on=["key", mine]).filter(pl.col("first") < pl.col("order"))
        found.append(later["rank"])
    return pl.concat(found)
