"""The user's own table of airports, checked."""

from collections.abc import Iterator
from zoneinfo import available_timezones

import polars as pl

from aerostrata.core.errors import InputError
from aerostrata.core.words import counted
from aerostrata.reference.airports.releases import Airport, rows_without_blanks

_HEADERS = {
    "code": ("code", "airport", "airportcode"),
    "same_as": ("sameas", "renamedto", "newcode"),
    "iata": ("iata", "iatacode"),
    "icao": ("icao", "icaocode"),
    "name": ("airportname", "name"),
    "city": ("city", "municipality"),
    "country": ("country", "isocountry", "countrycode"),
    "lat": ("lat", "latitude", "latitudedeg"),
    "lon": ("lon", "lng", "long", "longitude", "longitudedeg"),
    "zone": ("zone", "tz", "timezone"),
    "metro": ("metro", "citycode"),
}
_CODES = ("code", "same_as", "iata", "icao", "country", "metro")
_DEGREES = {"lat": 90, "lon": 180}
_PROBLEMS_SHOWN = 10


def users_amendments(table: pl.DataFrame) -> list[Airport]:
    """Check the user's airport table, and report all its problems at once."""
    rows = rows_without_blanks(_standard_columns(table))
    zones = {zone.lower(): zone for zone in available_timezones()}
    problems = [problem for row in rows for problem in _problems(row, zones)]
    if problems:
        listed = "".join(f"\n  {problem}" for problem in problems[:_PROBLEMS_SHOWN])
        raise InputError(
            f"The table of airports has {counted(len(problems), 'problem')}:{listed}",
            setting="airports",
        )
    return rows


def _standard_columns(table: pl.DataFrame) -> pl.DataFrame:
    headers = {"".join(filter(str.isalnum, name.lower())): name for name in table.columns}
    columns = {
        field: pl.col(found[0]).cast(pl.String).str.strip_chars().replace(["", "\\N"], None)
        for field, spellings in _HEADERS.items()
        if (found := [headers[spelling] for spelling in spellings if spelling in headers])
    }
    codes = [field for field in ("code", "iata", "icao") if field in columns]
    if not codes or len(columns) < 2:
        raise InputError(
            f"The table of airports has the columns {', '.join(table.columns)}.",
            "It needs code, iata or icao, and any of zone, lat, lon, name, city, country, metro "
            "and same_as.",
            setting="airports",
        )
    return (
        table.select(**columns)
        .with_columns(pl.col(field).str.to_uppercase() for field in _CODES if field in columns)
        .with_columns(code=pl.coalesce(codes))
        .drop_nulls("code")
    )


def _problems(row: Airport, zones: dict[str, str]) -> Iterator[str]:
    """Normalise the row's zone and coordinates in place, and yield each problem found."""
    if zone := row.get("zone"):
        row["zone"] = zones.get(zone.lower())
        if row["zone"] is None:
            yield f"{row['code']}: {zone!r} is no time zone; use a name such as Asia/Shanghai"
    if len(row.get("country", "US")) != 2:
        yield f"{row['code']}: give the country {row['country']!r} as two letters, such as BR"
    for field, limit in _DEGREES.items():
        if text := row.get(field):
            try:
                row[field] = float(text.replace(",", "."))
            except ValueError:
                row[field] = float("nan")
            if not abs(row[field]) <= limit:
                yield f"{row['code']}: {field} {text!r} is not in decimal degrees within ±{limit}"
