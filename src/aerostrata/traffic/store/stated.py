"""The coverage that a `flights.parquet` states, in the form that is inferred for other sources."""

from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from aerostrata.ingest.flight_file.manifest import Covered, Days, Manifest, Runs
from aerostrata.ingest.records.endpoints import Gazetteer
from aerostrata.ingest.values.dates import day_number
from aerostrata.ingest.values.stamps import DAY
from aerostrata.ingest.values.tally import Ints
from aerostrata.traffic.coverage.extent import Extent
from aerostrata.traffic.coverage.scope import SourceGroup
from aerostrata.traffic.detail import Basis

Stated = Mapping[SourceGroup, Mapping[Basis, Extent]]


def stated(manifests: Mapping[int, Manifest], codes: Sequence[str], gazetteer: Gazetteer) -> Stated:
    """Each stated group's extents. `codes` are the airport codes in use across all sources."""
    current = _current_codes(manifests, codes, gazetteer)
    found: dict[SourceGroup, Mapping[Basis, Extent]] = {}
    for source, manifest in manifests.items():
        # A group with no airports carries the routes' dates, which are on the sources' own clock.
        dates = Days(manifest.dates, ())
        for part in (*manifest.coverage, Covered((), False, True, True, dates, dates)):
            airports = frozenset(current[code] for code in part.airports)
            full = frozenset() if part.seen_in_part else airports
            sides = (part.arrivals or not part.departures, part.departures or not part.arrivals)
            group = SourceGroup((source,), frozenset(), sides, airports, full)
            found[group] = {"actual": _extent(part.actual), "scheduled": _extent(part.scheduled)}
    return found


def beyond_dates(
    manifests: Mapping[int, Manifest], codes: pl.Enum, gazetteer: Gazetteer
) -> pl.DataFrame:
    """Source, airport and directions for files cut by date, whose rows may not show them all."""
    cut = {n: manifest for n, manifest in manifests.items() if manifest.start or manifest.end}
    current = _current_codes(cut, codes.categories.to_list(), gazetteer)
    rows = [
        (source, current[code], part.arrivals, part.departures)
        for source, manifest in cut.items()
        for part in manifest.coverage
        for code in part.airports
    ]
    directions = dict.fromkeys(["has_arrivals", "has_departures"], pl.Boolean())
    schema = pl.Schema({"source": pl.Int32(), "airport": codes, **directions})
    return pl.DataFrame(rows, schema, orient="row")


def _current_codes(
    manifests: Mapping[int, Manifest], codes: Sequence[str], gazetteer: Gazetteer
) -> dict[str, str]:
    """The code now in use for each airport of the manifests, which may be IATA for ICAO."""
    own = [code for m in manifests.values() for part in m.coverage for code in part.airports]
    by_key = dict(zip(gazetteer.keys(list(codes)), codes, strict=True)) if own else {}
    return {code: by_key[key] for code, key in zip(own, gazetteer.keys(own), strict=True)}


def _extent(days: Days) -> Extent:
    partial_days = [np.arange(first, after) for first, after in _spans(days.partial)]
    return Extent(
        _spans(days.whole) * DAY, np.concatenate([np.empty(0, np.int64), *partial_days]), None
    )


def _spans(runs: Runs) -> Ints:
    spans = [(day_number(first), day_number(last) + 1) for first, last in runs]
    return np.array(spans, np.int64).reshape(-1, 2)
