"""Charts of the failure curves: connectivity and efficiency as more and more airports close."""

import polars as pl

from aerostrata.network.closure.result import Criticality
from aerostrata.report.html.chart import Chart, Spec
from aerostrata.report.html.specs import layer, mark, named_colour, number
from aerostrata.report.html.theme import MUTED, NO_GROUP
from aerostrata.report.pages.network_parts.colours import GAINED, LOST

_MEASURES = {
    "connected": "Airports still in the main network",
    "efficiency": "Efficiency that is left",
}
_ORDERS = {"targeted": "Most critical first", "busiest": "Most routes first", "random": "At random"}
_COLOURS = (LOST, GAINED, MUTED)
_DASHES = ([1, 0], [6, 3], [2, 2])


def failure_charts(result: Criticality) -> list[Chart]:
    rows = result.curves.with_columns(order=pl.col("strategy").replace_strict(_ORDERS))
    note = (
        f"The random curve is the mean of {result.random_orders} sampled orders, with their range."
    )
    if not result.exact:
        note += " Efficiency is sampled too."
    return [
        Chart(f"failure-{measure}", title, _curves(rows, measure), note=note, width=560)
        for measure, title in _MEASURES.items()
    ]


def _curves(rows: pl.DataFrame, measure: str) -> Spec:
    shares: Spec = {"axis": {"format": ".0%", "tickCount": 5}, "scale": {"domain": [0, 1]}}
    x = number("share_closed", "Airports closed", **shares)
    colours = dict(zip(_ORDERS.values(), _COLOURS, strict=True))
    stroke = named_colour("order", colours, symbolSize=300)
    band = mark(
        "area",
        {"color": NO_GROUP, "opacity": 0.35},
        data=rows.filter(strategy="random"),
        x=x,
        y=number(f"{measure}_low", **shares),
        y2={"field": f"{measure}_high"},
    )
    lines = mark(
        "line",
        {"strokeWidth": 2},
        data=rows,
        x=x,
        y=number(measure, **shares),
        stroke=stroke,
        strokeDash={**stroke, "scale": {**stroke["scale"], "range": _DASHES}},
    )
    return layer(band, lines, height=280)
