"""The kinds of table that users make themselves, in the order in which they are tried."""

from dataclasses import replace

from aerostrata.ingest.layouts.layout import Layout
from aerostrata.ingest.mapping.layouts.names import COUNTS, LOG, ROUTES, TIMES

COUNT_TABLE = Layout(
    "count table",
    "counts",
    COUNTS,
    needs=("date|time|hour|bin_end|year+month+day", "arrivals|departures|movements"),
    unless=("flight", "origin", "destination"),
)

_PAIR = "origin+destination|route|airport+other+direction"

COUNTED_ROUTES = Layout(
    "route list",
    "routes",
    {**ROUTES, **{time: LOG[time] for time in TIMES}},
    needs=(_PAIR, "flights"),
    unless=TIMES,
)

OWN_LOG = Layout(
    "flight log",
    "flights",
    LOG,
    needs=(
        "|".join(
            [
                *TIMES,
                "date+origin+destination",
                "date+direction",
                "year+month+day+origin+destination",
            ]
        ),
        "origin|destination|airport|other|direction|flight|takeoff|landing|actual_departure"
        "|actual_arrival",
    ),
)

ROUTE_LIST = Layout("route list", "routes", ROUTES, needs=(_PAIR,))
TIMETABLE = replace(ROUTE_LIST, name="timetable with no dates")

OWN_LAYOUTS = (COUNT_TABLE, COUNTED_ROUTES, OWN_LOG, ROUTE_LIST)
