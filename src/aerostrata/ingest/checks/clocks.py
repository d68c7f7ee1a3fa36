"""Times against the clocks that airports keep and the speed at which aircraft fly."""

import re
from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl

from aerostrata.core.arrays import Floats
from aerostrata.core.words import counted, long_date
from aerostrata.ingest.checks.trial import AMOUNT, Trial
from aerostrata.ingest.lexicon.lookup import concepts, listed_concepts, pattern
from aerostrata.ingest.lexicon.meanings import ZONED_CLOCK
from aerostrata.ingest.mapping import fields as f
from aerostrata.ingest.mapping.direction import NEARLY_ALL
from aerostrata.ingest.mapping.table import Question
from aerostrata.ingest.profiles.profile import Profile
from aerostrata.ingest.reading.reading import with_options
from aerostrata.ingest.reading.times import is_block_time
from aerostrata.ingest.reading.zones import CLOCKED, OFFSET
from aerostrata.ingest.records.batch import ACTUAL, ENDS, PLANNED, SCHEDULED
from aerostrata.ingest.values.dates import date_of
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.words import squeeze
from aerostrata.ingest.values.zones import LOCAL, Clocks, zone_name

_OWN_CLOCKS = "they are on each airport's own clock"
_WEEKS_COMPARED = 4
# The hours from 01:00 to 05:00 are a sixth of the day, and most airports' quietest by far.
_NIGHT, _BUSY_NIGHT = slice(1, 5), 0.03
_ENOUGH_MOVEMENTS, _HOURS_OF_A_DAY = 100, 10


def clocks(reading: Trial) -> Iterator[Question]:
    """Times that are taken as local may be in UTC, and times that are stamped as UTC, local."""
    names = reading.has(*f.CLOCKS)
    if reading.given.zone or reading.kind == "routes" or not names or reading.counted.is_empty():
        return
    column = reading.fields[min(names, key=lambda name: "scheduled" not in name)]
    offsets = reading.stamps(column)["offset"].drop_nulls()
    stamped = len(offsets) > 0 and not offsets.abs().sum()
    zoned = any(reading.zones[name] != LOCAL for name in names) or "local" in column.concepts
    if not stamped and (len(offsets) or zoned):
        return
    # The other clock is so many times the zone's offset later than the one that was read.
    sign = -1 if stamped else 1
    seem = "local, though marked as UTC" if stamped else "in UTC"
    moves = _movements(reading)
    ways = {LOCAL: _OWN_CLOCKS, "UTC": "they are in UTC"}
    ways = ways if stamped else dict(reversed(ways.items()))
    if not stamped and (stated := _abbreviated(reading) or _stated(reading, moves)):
        cause, zone = stated
        ways = {zone: f"they are in {zone}", LOCAL: _OWN_CLOCKS}
    elif (
        evidence := _jump(moves, sign)
        or _nights(moves, sign)
        or (stamped and _blocks(reading, sign))
    ):
        cause = f"the times in {column.quoted()} seem to be {seem}: {evidence}."
        if stamped and _is_known_to_be_local(reading, column):
            ways = {LOCAL: _OWN_CLOCKS}
    elif not stamped and (evidence := _blocks(reading, sign)):
        # Block times are the same on any one clock, which may be that of the table's own airport.
        cause = (
            f"the times in {column.quoted()} seem to be on one clock at all airports: {evidence}."
        )
        code, own = _busiest(moves, "code").select("code", "zone").row(0)
        others = {} if _sleeps_as_read(reading, moves) else ways
        ways = {own: f"they are on {code}'s clock"} | others
    else:
        return
    yield with_options(cause, "timezone", ways)


def _is_known_to_be_local(reading: Trial, column: Profile) -> bool:
    """Its header says so, or it is from aviationstack, whose local times all end in +00:00."""
    published = any(squeeze(c.header).endswith("estimatedrunway") for c in reading.columns)
    return published or "local" in column.concepts


def _movements(reading: Trial) -> pl.DataFrame:
    """The `code`, `zone`, local `time` and `weight` of movements, as planned if that is known."""
    if reading.kind == "counts":
        moves = reading.counted.filter("timed").select(code="airport", time="time", weight=AMOUNT)
    else:
        rows = reading.records.filter(PLANNED).with_columns(pl.col(ENDS).cast(pl.String))
        ends = zip(ENDS, SCHEDULED, ACTUAL, strict=True)
        moves = pl.concat(
            rows.select(code=e, time=pl.coalesce(s, a), weight=1.0) for e, s, a in ends
        )
    return moves.drop_nulls().join(reading.located(moves["code"]), on="code")


def _abbreviated(reading: Trial) -> tuple[str, str] | None:
    """A clock such as `07:00 EDT` is read as local, but a tracker may use its reader's zone."""
    rows = reading.counted
    for name in reading.has(*f.TIMES) if reading.kind == "flights" else ():
        column = reading.fields[name]
        if not column.mostly(re.compile(ZONED_CLOCK).search, 0.2):
            continue
        end = "origin" if name in f.FIELDS_AT["departure"] else "destination"
        here = pl.lit(reading.viewpoint.home, pl.String) if name in f.EITHER_END else pl.col(end)
        letters = column.cells.str.extract(ZONED_CLOCK).str.to_uppercase().gather(rows["line"])
        found = rows.select(letters=letters, code=here).drop_nulls()
        found = found.join(reading.located(found["code"]), on="code")
        found = found.group_by("letters", "code", "zone").len()
        pairs = found.sort("len", "code", descending=True).rows()
        wrong = [pair for pair in pairs if not _is_zone_of(pair[0], pair[2])]
        if sum(pair[3] for pair in wrong) * 4 > sum(pair[3] for pair in pairs):
            said, code, *_ = wrong[0]
            cause = f"the times in {column.quoted()} are in {said}, which is not {code}'s clock."
            return cause, next(iter(concepts(said, "zone")), "UTC")
    return None


def _is_zone_of(letters: str, zone: str) -> bool:
    """Many zones have only a number in the time zone database, whatever people call them."""

    def seasons(name: str) -> list[datetime]:
        return [datetime(2024, month, 15, tzinfo=ZoneInfo(name)) for month in (1, 7)]

    names = {str(moment.tzname()) for moment in seasons(zone)}
    if all(map(str.isalpha, names)):
        return letters in names
    return all(seasons(other)[0] == seasons(zone)[0] for other in concepts(letters, "zone"))


def _stated(reading: Trial, moves: pl.DataFrame) -> tuple[str, str] | None:
    """A header, the title or the name speaks loosely of a zone that is not its airports' own."""
    headers = " ".join(reading.fields[name].header for name in reading.has(*CLOCKED))
    said = re.search(
        rf"(?<![^\W_])({pattern('zone', *listed_concepts('zone')).upper()})(?![^\W_])",
        f"{reading.title} {headers}",
    )
    offset = None if "local" in concepts(reading.title) else OFFSET.search(reading.title)
    if said and said[1] in headers and not re.search(rf"[( _]{said[1]}\b", headers):
        said = None
    if found := said or offset:
        zone = next(iter(concepts(found[1], "zone"))) if said else zone_name(found[1])
        noon = (moves["time"] // DAY).unique() * DAY + DAY // 2
        for code, own in moves.select("code", "zone").unique("zone", maintain_order=True).rows():
            if (Clocks((own,)).to_local(noon) != Clocks((zone,)).to_local(noon)).all():
                return f"its times are said to be in {found[0]}, which is not {code}'s clock.", zone
    spoken = any(column.concepts & {"utc", "local"} for column in reading.columns)
    named = re.search(r"(?i)(?<![a-z])utc", reading.name) and "local" not in concepts(reading.name)
    if named and not spoken:
        return "its name speaks of UTC, but its headers do not.", "UTC"
    return None


def _busiest(moves: pl.DataFrame, by: str) -> pl.DataFrame:
    sums = moves.group_by(by).agg(pl.sum("weight")).top_k(1, by=["weight", by])
    return moves.join(sums, on=by, how="semi")


def _jump(moves: pl.DataFrame, sign: int) -> str | None:
    """Timetables keep local time. On another clock, the whole of one moves when the clocks do."""
    own = _busiest(moves, "zone").with_columns(day=pl.col("time") // DAY)
    days = own["day"].unique().sort()
    noon = days * DAY + DAY // 2
    steps = (Clocks(tuple(own["zone"].head(1))).to_local(noon) - noon).diff()
    for day, minutes in zip(days.filter(steps != 0), steps.filter(steps != 0), strict=True):
        near = own.filter((pl.col("day") - day).abs().is_between(1, 7 * _WEEKS_COMPARED))
        before, after = near.filter(pl.col("day") < day), near.filter(pl.col("day") > day)
        if _moved(before, after, sign * minutes):
            return (
                f"the whole timetable at {_busiest(own, 'code')['code'][0]} moves by "
                f"{counted(abs(minutes), 'minute')} when its clocks change, on "
                f"{long_date(date_of(day))}"
            )
    return None


def _moved(before: pl.DataFrame, after: pl.DataFrame, minutes: int) -> bool:
    """Whether the two profiles of the day agree far better once the change is taken out."""

    def misfit(shift: int, width: int) -> float:
        one, other = (
            np.bincount((rows["time"] + by) % DAY // width, rows["weight"], DAY // width)
            for rows, by in ((before, 0), (after, shift))
        )
        # The chi-squared statistic of two samples of different sizes.
        scale = np.sqrt(other.sum() / one.sum()) if one.sum() and other.sum() else 1.0
        return float(((one * scale - other / scale) ** 2 / np.maximum(one + other, 1)).sum())

    return any(misfit(0, width) > 3 * misfit(minutes, width) + 30 for width in (5, 15, 60))


def _hours(own: pl.DataFrame, sign: int) -> Iterator[Floats]:
    """One airport's movements by hour: as they are read, and then on the other clock."""
    east = Clocks((own["zone"][0],)).to_local(own["time"]) - own["time"]
    for minutes in (own["time"], own["time"] + sign * east):
        yield np.bincount(minutes % DAY // 60, own["weight"], 24).astype(float)


def _sleeps_as_read(reading: Trial, moves: pl.DataFrame) -> bool:
    """Whether it is one airport's log, whose nights would be far busier if it were in UTC."""
    own = _busiest(moves, "code")
    if own.height < max(_ENOUGH_MOVEMENTS, NEARLY_ALL * reading.records.filter(PLANNED).height):
        return False
    read, other = _hours(own, 1)
    night, other_night = (hours[_NIGHT].sum() / own.height for hours in (read, other))
    return _is_busy_all_day(read) and night < 2 * _BUSY_NIGHT < other_night / 2


def _is_busy_all_day(hours: Floats) -> bool:
    """A cargo hub's two waves fill only a few hours."""
    return bool(np.count_nonzero(hours > hours.sum() / 100) >= _HOURS_OF_A_DAY)


def _nights(moves: pl.DataFrame, sign: int) -> str | None:
    """An airport that flies through the night, and would sleep through it on the other clock."""
    own = _busiest(moves, "code")
    if own["weight"].sum() < _ENOUGH_MOVEMENTS:
        return None
    read, other = _hours(own, sign)
    total, night = read.sum(), read[_NIGHT].sum()
    if not _is_busy_all_day(read) or night < _BUSY_NIGHT * total or other[_NIGHT].sum() > night / 6:
        return None
    return (
        f"as they are read, {night / total:.0%} of {own['code'][0]}'s movements are between 01:00 "
        f"and 05:00, against {other[_NIGHT].sum() / total:.0%} on that clock"
    )


def _blocks(reading: Trial, sign: int) -> str | None:
    """Flights across time zones take the right time only on the right clocks."""
    if reading.kind != "flights":
        return None
    planned, flown = (pl.col(came) - pl.col(left) for left, came in (SCHEDULED, ACTUAL))
    rows = reading.counted.select(*ENDS, "start", wall=pl.coalesce(planned, flown)).drop_nulls()
    if rows.height < 6:
        return None
    places = reading.located(pl.concat([rows[end] for end in ENDS]))
    # One day for all is near enough: zones seldom differ by another hour in another season.
    when = pl.repeat(rows["start"].sort()[rows.height // 2], places.height, eager=True)
    zones = Clocks.of(places["zone"].to_list(), pl.int_range(places.height, eager=True))
    places = places.with_columns(east=zones.to_local(when) - when)
    rows = rows.join(places, left_on="origin", right_on="code")
    rows = rows.join(places, left_on="destination", right_on="code", suffix="2").drop_nulls()
    rows = rows.with_columns(gain=pl.col("east2") - pl.col("east")).filter(pl.col("gain") != 0)
    if rows.height < 6 or rows.n_unique(ENDS) < 2:
        return None
    km = reading.places.km_between(rows["origin"], rows["destination"])
    read = rows["wall"] - rows["gain"]
    fits, would_fit = (is_block_time(m % DAY, km) for m in (read, read + sign * rows["gain"]))
    if would_fit.sum() < 0.8 * rows.height or fits.sum() > 0.5 * rows.height:
        return None
    at = (would_fit & ~fits).arg_true()[0]
    written = (rows["wall"] if sign > 0 else read)[at] % DAY
    return (
        f"from {rows['origin'][at]} to {rows['destination'][at]} they are "
        f"{counted(written, 'minute')} apart, which fits the distance only then"
    )
