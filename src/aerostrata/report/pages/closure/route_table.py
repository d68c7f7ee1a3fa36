"""The chosen airport's routes, which both closure reports list."""

import polars as pl

from aerostrata.core.words import SIGNIFICANT
from aerostrata.network.closure.result import Closure, Criticality
from aerostrata.report.html.parts import Column, Table
from aerostrata.report.maps.map_layout import MapLayout
from aerostrata.report.pages.network_parts.route_list import route_table


def routes_by_traffic(
    result: Closure | Criticality, layout: MapLayout, airports: pl.DataFrame, *columns: Column
) -> Table:
    """The route table, by descending traffic or, if there is none, by the destination's degree."""
    size = Column(result.weight, result.weight.capitalize(), SIGNIFICANT)
    if result.weight == "links":
        size = Column("degree", "Its routes")
    return route_table(layout, result.routes, airports, [*columns, size])
