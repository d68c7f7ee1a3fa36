"""Read the files once, and say how they were read. This runs in the worker."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any

import polars as pl

from aerostrata.app.uploads import Upload
from aerostrata.core.audit import Audit
from aerostrata.core.declaration.markers import DataSummary
from aerostrata.core.errors import InputError
from aerostrata.core.words import some
from aerostrata.demo.samples import credited
from aerostrata.traffic import TableMapping, Traffic, infer_mappings, read

_CHARTED_AIRPORTS = 3
_KEPT_READINGS = 3  # all the files, and the two sides of a comparison

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Inputs:
    """Files, and how the user has said to read them.

    Attributes:
        corrected: Every table's mapping, once any has been corrected.
        options: Further keywords of `read`. A file among them is an `Upload`.
    """

    files: tuple[Upload, ...] = ()
    corrected: tuple[TableMapping, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)

    def keywords(self) -> dict[str, Any]:
        given = {name: v.path if isinstance(v, Upload) else v for name, v in self.options.items()}
        corrected = {"mapping": list(self.corrected)} if self.corrected else {}
        return {"source": [file.path for file in self.files], **given, **corrected}


@dataclass(frozen=True)
class MeanDay:
    """An airport's mean movements in each local hour, by direction."""

    airport: str
    hours: dict[str, list[float]]


@dataclass(frozen=True)
class Contents:
    """What the files hold.

    Attributes:
        airports: Names by code, the busiest first.
        home: The codes of those that are not merely the far end of other airports' flights.
        gaps: The first and last date of each run of days that are missing or partial.
        has: Which of "dates", "flights" and "routes" there are.
    """

    audit: Audit
    airports: dict[str, str]
    home: list[str]
    span: tuple[date, date] | None
    days: int
    gaps: list[tuple[date, date]]
    mean_days: list[MeanDay]
    has: set[str]

    @property
    def summary(self) -> DataSummary:
        return DataSummary(tuple(source.name for source in self.audit.sources), self.span)


@dataclass(frozen=True)
class Survey:
    """Each table's mapping, and then the contents, or else why the inputs cannot be read."""

    inputs: Inputs
    tables: list[TableMapping]
    contents: Contents | None = None
    problem: InputError | None = None


_readings: list[tuple[dict[str, Any], Traffic]] = []


def is_in(table: TableMapping, file: Upload) -> bool:
    """A sheet, or a member of an archive, has a name that starts with its file's."""
    return table.name.startswith(file.name)


def traffic_of(inputs: Inputs) -> Traffic:
    """The traffic in these files, which are read only the first time."""
    keywords = inputs.keywords()
    for known, traffic in _readings:
        if known == keywords:
            return traffic
    del _readings[_KEPT_READINGS - 1 :]
    log.info("Reading %s", some([file.name for file in inputs.files], 3))
    _readings.append((keywords, credited(read(**keywords, flights=True))))
    return _readings[-1][1]


def read_once(inputs: Inputs, paths: Sequence[Path], **options: Any) -> Traffic:
    """What `read` would give for some of the inputs' files, from an earlier reading if possible."""
    # The files were read in full and their airports are settled, so these two change nothing.
    unneeded = ("airport", "flights")
    given = {name: v for name, v in options.items() if v is not None and name not in unneeded}
    # A filter is applied to that reading, unless the reading itself depends on it.
    start, end, carrier, service = (
        None if name in inputs.options else given.pop(name, None)
        for name in ("start", "end", "carrier", "service")
    )
    files = tuple(file for file in inputs.files if file.path in paths)
    traffic = traffic_of(replace(inputs, files=files, options=given))
    if carrier or service:
        traffic = traffic.only(carrier=carrier, service=service)
    return traffic.between(start, end)


def survey(inputs: Inputs) -> Survey:
    _readings.clear()
    log.info("Looking at the columns")
    inputs = _with_options_apart(_with_new_files_mapped(inputs))
    tables = infer_mappings(**inputs.keywords())
    try:
        return Survey(inputs, tables, _contents(traffic_of(inputs)))
    except InputError as problem:
        # A table's own question explains the problem better, and has a form to answer it.
        asked = any(table.questions for table in tables)
        return Survey(inputs, tables, problem=None if asked else problem)


def _with_new_files_mapped(inputs: Inputs) -> Inputs:
    """Map new files on their own: under an earlier file's mapping they would get its airport."""
    new = tuple(f for f in inputs.files if not any(is_in(table, f) for table in inputs.corrected))
    if not (inputs.corrected and new):
        return inputs
    found = infer_mappings(**Inputs(new, options=inputs.options).keywords())
    return replace(inputs, corrected=(*inputs.corrected, *found))


def _with_options_apart(inputs: Inputs) -> Inputs:
    """A mapping records the options too, and would keep them in force once they are cleared."""
    blanks = {name: "" for name in ("year", "keep", "fleet") if name in inputs.options}
    typed = {line.partition("=")[2].strip() for line in inputs.options.get("derive", ())}

    def apart(table: TableMapping) -> TableMapping:
        derive = {name: text for name, text in table.derive.items() if text not in typed}
        return replace(table.with_settings(**blanks), derive=derive)

    return replace(inputs, corrected=tuple(map(apart, inputs.corrected)))


def _contents(traffic: Traffic) -> Contents:
    airports = traffic.airports()
    places = traffic.places.lookup(airports["airport"])
    home = airports.filter(seen_in_part=False)["airport"].to_list() or places["code"].to_list()
    timed = traffic.has_times
    charted = [code for code in home[:_CHARTED_AIRPORTS] if timed and _hourly(traffic, code)]
    has = {"dates": timed, "flights": traffic.has_flights, "routes": _has_routes(traffic)}
    dates = _whole_days(traffic) if timed else traffic.dates
    span = (dates[0], dates[-1]) if len(dates) else None
    gaps = traffic.gaps().select("first", "last").rows() if timed else []
    return Contents(
        traffic.audit,
        dict(places.select("code", pl.col("name").fill_null("")).rows()),
        home,
        span,
        len(dates),
        [gap for gap in gaps if span and span[0] <= gap[1] and gap[0] <= span[1]],
        [_mean_day(traffic, code) for code in charted],
        {name for name, held in has.items() if held},
    )


def _whole_days(traffic: Traffic, airport: str | None = None) -> pl.Series:
    """The dates covered in full, at any airport if none is named; failing that, in part."""
    coverage = traffic.coverage(airport).filter(pl.col("coverage") != "missing")
    whole = coverage.filter(coverage="whole")
    return (whole if whole.height else coverage)["date"].unique().sort()


def _hourly(traffic: Traffic, airport: str) -> bool:
    try:
        return traffic.detail(airport).minutes <= 60
    except InputError:  # it is only in a list of routes
        return False


def _has_routes(traffic: Traffic) -> bool:
    try:
        return not traffic.routes().is_empty()
    except InputError:
        return False


def _mean_day(traffic: Traffic, airport: str) -> MeanDay:
    detail, bins = traffic.detail(airport), traffic.movements(airport)
    dates = _whole_days(traffic, airport)
    directions = [name for name in ("arrivals", "departures") if getattr(detail, name)]
    sums = (
        bins.filter(pl.col("date").is_in(dates.implode()))
        .group_by(hour=pl.col("minute") // 60)
        .agg(pl.col(directions or "movements").sum())
    )
    means = {}
    for name in directions or ["movements"]:
        by_hour = dict(sums.select("hour", name).rows())
        means[name] = [by_hour.get(hour, 0) / max(len(dates), 1) for hour in range(24)]
    return MeanDay(airport, means)
