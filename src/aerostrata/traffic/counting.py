"""`counts`: the traffic itself, by hour and by route."""

from typing import Annotated

from aerostrata.core.declaration.decorators import command
from aerostrata.core.declaration.markers import Form, Option
from aerostrata.core.declaration.options import (
    FILES,
    SEATS,
    START,
    HomeAirport,
    LoadFactor,
    Scheduler,
    Unit,
)
from aerostrata.ingest.files.opening import Input
from aerostrata.traffic.inputs import as_traffic
from aerostrata.traffic.tables.counts import Counts
from aerostrata.traffic.traffic import Traffic


@command(
    "counts",
    START,
    Form("How much traffic was there?", "Counts by airport, hour and route, for a spreadsheet."),
)
def counts(
    traffic: Annotated["Traffic | Input", FILES],
    airport: HomeAirport = None,
    *,
    unit: Unit = "movements",
    seats: Annotated["Input | dict[str, int] | None", SEATS] = None,
    load_factor: LoadFactor = None,
    dropped: Annotated[
        bool, Option("Rows left out", "Also write the rows left out, as dropped.csv.", form=None)
    ] = False,
    flights: Annotated[
        bool,
        Option("Flights", "Also write a flights.parquet, which any command reads.", form=None),
    ] = False,
    scheduler: Scheduler = None,
) -> Counts:
    """Count traffic by airport and local hour, and by route.

    >>> import aerostrata as ae
    >>> ae.counts(ae.sample("jfk_2013")).routes.select("origin", "destination").height
    70
    """
    every_column = flights or unit != "movements"
    traffic = as_traffic(traffic, airport=airport, scheduler=scheduler, flights=every_column)
    if airport:
        traffic.code(airport)  # refuses an airport that the data does not have
    return traffic.counts(
        dropped=dropped, flights=flights, unit=unit, seats=seats, load_factor=load_factor
    )
