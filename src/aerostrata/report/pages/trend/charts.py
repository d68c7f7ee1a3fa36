"""Charts by period, for the whole network and for the chosen airport."""

import polars as pl

from aerostrata.core.words import SIGNIFICANT
from aerostrata.network.change.trend_result import Trend
from aerostrata.report.html.chart import Chart, Choice, Spec
from aerostrata.report.html.specs import (
    category,
    count,
    group_colour,
    layer,
    mark,
    named_colour,
    number,
    tooltip,
)
from aerostrata.report.html.theme import ACCENT, INK, MUTED
from aerostrata.report.pages.network_parts.bars import NAME_WIDTH

GRID_AIRPORTS = 25
_ROW_HEIGHT = 18  # pixels high
_HEIGHT = 220
_TIMES = {"labelExpr": "format(datum.value, '~g') + '×'"}


def traffic_chart(result: Trend) -> Chart:
    field, unit = ("routes", "routes") if result.weight == "links" else ("traffic", result.unit)
    bars = mark(
        "bar",
        data=result.periods,
        height=_HEIGHT,
        x=_periods(result),
        y=number(field),
        tooltip=tooltip(period="Period", **{field: (unit.capitalize(), SIGNIFICANT)}),
    )
    return Chart("traffic", unit.capitalize(), bars, width=560)


def tier_counts_chart(result: Trend) -> Chart:
    bars = mark(
        "bar",
        data=result.tier_counts,
        height=_HEIGHT,
        x=_periods(result),
        y=count("airports", ""),
        color=_tier_colour(result),
        order={"field": "tier"},
        tooltip=tooltip(period="Period", name="Tier", airports=("Airports", ",")),
    )
    return Chart("tier-counts", "Airports in each tier", bars, width=560)


def tier_grid(result: Trend, rows: pl.DataFrame, airports: pl.DataFrame, choice: Choice) -> Chart:
    """A heat map of tier by period, with a row for each of `airports`, in that order."""
    titles = airports["title"].to_list()
    axis = {"labelLimit": NAME_WIDTH, "labelColor": INK}
    cells = mark(
        "rect",
        {"stroke": "white", "strokeWidth": 1, "cursor": "pointer"},
        data=rows.join(airports.select("airport", "title"), "airport", maintain_order="left"),
        height=_ROW_HEIGHT * len(titles),
        x=_periods(result, orient="top"),
        y=category("title", scale={"domain": titles}, axis=axis),
        color=_tier_colour(result),
        tooltip=_tip(result, title="Airport"),
    )
    note = ""
    if len(titles) < result.airports.height:
        note = f"The {len(titles)} airports that were largest in any period are drawn."
    return Chart(
        "tiers",
        "The tier of each airport",
        cells,
        caption="A gap is a period with no route.",
        note=note,
        choice=choice,
    )


def size_chart(result: Trend, rows: pl.DataFrame, choice: Choice) -> Chart:
    only_chosen = [{"filter": choice.test}]
    scale = {"type": "sqrt"}
    at = {"x": _periods(result), "y": number("size", scale=scale)}
    starts = mark(
        "rule",
        {"strokeDash": [3, 4]},
        data=result.tiers.filter(pl.col("floor") > 0),
        y=number("floor", scale=scale),
        color=_tier_colour(result),
    )
    spec = layer(
        starts,
        mark("line", {"color": MUTED, "strokeWidth": 1.5}, data=rows, transform=only_chosen, **at),
        mark(
            "circle",
            {"size": 70, "opacity": 1},
            data=rows,
            transform=[*only_chosen, {"filter": "datum.tier"}],
            **at,
            color=_tier_colour(result),
            tooltip=_tip(result),
        ),
        height=_HEIGHT,
    )
    caption = "Each dashed line is where a tier starts. The axis has a square-root scale."
    return Chart("size", result.unit.capitalize(), spec, caption=caption, choice=choice, width=560)


def recovery_chart(result: Trend, rows: pl.DataFrame, choice: Choice) -> Chart:
    colours = named_colour("whose", {"This airport": ACCENT, "The network": MUTED})
    at = {"x": _periods(result), "y": number("recovery", axis=_TIMES), "color": colours}
    spec = layer(
        mark(
            "line",
            {"strokeDash": [5, 3], "strokeWidth": 1.5},
            data=result.periods.select("period", "recovery", whose=pl.lit("The network")),
            **at,
        ),
        mark(
            "line",
            {"strokeWidth": 2.5},
            data=rows,
            transform=[{"filter": choice.test}, {"calculate": "'This airport'", "as": "whose"}],
            **at,
        ),
        height=_HEIGHT,
    )
    title = f"Recovery: size against {result.spelled_out(result.baseline)}"
    caption = "An airport with no traffic in that period has no line."
    return Chart("recovery", title, spec, caption=caption, choice=choice, width=560)


def _periods(result: Trend, **axis: str) -> Spec:
    labels = {
        "labelOverlap": "greedy",
        "labelLimit": 110,
        "labelBound": True,
        **axis,
    }
    return category("period", scale={"domain": result.periods["period"].to_list()}, axis=labels)


def _tier_colour(result: Trend) -> Spec:
    return group_colour("tier", dict(result.tiers["tier", "name"].rows()))


def _tip(result: Trend, **first: str) -> list[Spec]:
    return tooltip(
        **first, period="Period", name="Tier", size=(result.unit.capitalize(), SIGNIFICANT)
    )
