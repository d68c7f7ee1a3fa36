"""The trend report: the network through time, then each airport's tier, size and recovery."""

import polars as pl

from aerostrata.core.words import SIGNIFICANT, amount, counted, verb
from aerostrata.network.change.trend_result import Trend
from aerostrata.report.html.chart import Choice
from aerostrata.report.html.closing import audit_parts, rows_sentence
from aerostrata.report.html.parts import (
    Column,
    DetailPanel,
    Figure,
    Grid,
    Groups,
    Page,
    Section,
    Table,
)
from aerostrata.report.pages.network_parts.scale import scale_section
from aerostrata.report.pages.network_parts.wording import (
    airport_columns,
    filled_columns,
    percent,
    subject,
    truncation_caption,
    with_names,
)
from aerostrata.report.pages.trend import charts

# The limit on airports x periods in the page.
_MAX_ROWS = 60_000


def page(result: Trend) -> Page:
    all_airports = with_names(result.airports).with_columns(
        pl.col(f"tier_{end}")
        .replace_strict(*result.tiers["tier", "name"], default=None)
        .alias(f"name_{end}")
        for end in ("baseline", "last")
    )
    airports = all_airports.head(max(_MAX_ROWS // result.periods.height, 1))
    choice = Choice("airport", first=airports["airport"][0])
    first, last = (result.spelled_out(result.periods["period"][end]) for end in (0, -1))
    read = [
        Section(f"Data of {period}", audit_parts(audit), intro=rows_sentence(audit))
        for period, audit in result.audits.items()
    ]
    totals = Grid([charts.traffic_chart(result), charts.tier_counts_chart(result)])
    return Page(
        f"The network from {first} to {last}",
        subject=subject(result.provenance),
        figures=_figures(result),
        groups=Groups("tier", dict(result.tiers["tier", "name"].rows())),
        sections=[
            Section("The whole network", [totals, _periods_table(result)]),
            _each_airport(result, airports, choice),
            Section("Recovery", [_recovery_table(result, airports, choice)]),
            _method(result),
            *read,
        ],
    )


def _figures(result: Trend) -> list[Figure]:
    baseline, times = result.spelled_out(result.baseline), result.periods["recovery"][-1]
    whole = f"the {'routes' if result.weight == 'links' else 'traffic'} of {baseline}"
    top = result.tier_counts.filter(tier=1)["airports"]
    smaller = result.airports.filter(pl.col("recovery") < 1).height
    return [
        Figure(f"{result.periods.height:,}", "periods" if result.by == "file" else f"{result.by}s"),
        Figure(f"{amount(times)}×", whole) if times >= 2 else Figure(percent(times), f"of {whole}"),
        Figure(f"{top[0]:,} → {top[-1]:,}", "airports in the top tier"),
        Figure(
            f"{smaller:,}", f"{verb(smaller, 'airport', 'airports')} smaller than in {baseline}"
        ),
    ]


def _periods_table(result: Trend) -> Table:
    columns = [
        Column("period", "Period"),
        Column("days", "Days"),
        Column("airports", "Airports"),
        Column("routes", "Routes"),
        Column("traffic", result.unit.capitalize(), SIGNIFICANT),
        Column("recovery", f"Against {result.baseline}", ",.0%"),
        Column("mean_path", "Mean path", ".2f"),
    ]
    return Table(result.periods, [c for c in columns if filled_columns(result.periods, [c.field])])


def _each_airport(result: Trend, airports: pl.DataFrame, choice: Choice) -> Section:
    rows = _every_period(result, airports)
    peaks = rows.group_by("airport").agg(peak=pl.max("size"))
    largest = airports.join(peaks, "airport").sort(-pl.col("peak"), "airport")
    grid = charts.tier_grid(
        result, rows.drop_nulls("tier"), largest.head(charts.GRID_AIRPORTS), choice
    )
    detail = DetailPanel(
        choice,
        airports,
        title="title",
        group="tier_last",
        facts=_facts(result),
        parts=[
            charts.size_chart(result, rows, choice),
            charts.recovery_chart(result, rows, choice),
        ],
    )
    return Section("Each airport", [grid, detail], intro="Choose an airport to follow it.")


def _every_period(result: Trend, airports: pl.DataFrame) -> pl.DataFrame:
    """The trend table, with a row of size 0 wherever an airport is absent, so its line drops."""
    all_airports = airports.select("airport", base="size_baseline").join(
        result.periods.select("period"), how="cross", maintain_order="left_right"
    )
    return all_airports.join(
        result.table, ["airport", "period"], "left", maintain_order="left"
    ).select(
        *("airport", "period", "tier", "name"),
        pl.col("size").fill_null(0),
        recovery=pl.when(pl.col("base") > 0).then(pl.col("recovery").fill_null(0)),
    )


def _facts(result: Trend) -> list[Column]:
    ends = {"baseline": result.baseline, "last": result.periods["period"][-1]}
    unit = result.unit.capitalize()
    return [
        *(Column(f"name_{end}", f"Tier, {p}", group=f"tier_{end}") for end, p in ends.items()),
        *(Column(f"size_{end}", f"{unit}, {p}", SIGNIFICANT) for end, p in ends.items()),
        Column("recovery", "Recovery", ",.0%", about=f"Its last size against {result.baseline}."),
        Column("lowest_period", "Lowest in"),
    ]


def _recovery_table(result: Trend, airports: pl.DataFrame, choice: Choice) -> Table:
    caption = truncation_caption(airports.height, result.airports.height, "recovery.csv")
    columns = [*airport_columns(airports), *_facts(result)]
    return Table(airports.with_columns(tier="tier_last"), columns, caption=caption, choice=choice)


def _method(result: Trend) -> Section:
    periods = counted(result.periods.height, "period")
    whose = result.provenance.options["baseline"] or f"all {periods} together"
    return scale_section(result.tiers, result.unit, whose)
