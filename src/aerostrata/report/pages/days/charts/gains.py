"""The chart of cross-validated variance predicted by each number of types, beside two baselines."""

import polars as pl

from aerostrata.report.html.chart import Chart
from aerostrata.report.html.specs import layer, mark, named_colour, number, tooltip
from aerostrata.report.html.theme import ACCENT, INK, PALETTE
from aerostrata.report.pages.days.view import DaysView

METHODS = {"calendar": "Calendar types", "pivot": "Pivot table", "paper": "The paper's types"}
_COLOURS = {"calendar": ACCENT, "pivot": PALETTE[1], "paper": PALETTE[2]}
# A pivot table of many years has too many templates for the axis.
_MAX_TYPES_ON_AXIS = 12


def gains_chart(view: DaysView) -> Chart:
    gains = view.result.gains
    rows = gains.with_columns(
        label=pl.col("method").replace_strict(METHODS),
        x=pl.col("types").clip(None, _MAX_TYPES_ON_AXIS),
    )
    ticks = list(range(1, max(rows["x"]) + 1))
    last = f"datum.value >= {_MAX_TYPES_ON_AXIS} ? '{_MAX_TYPES_ON_AXIS}+' : datum.label"
    axis = {"values": ticks, "format": "d", "labelExpr": last}
    at = {
        "x": number(
            "x", "Types", axis=axis, scale={"domain": [0.7, ticks[-1] + 0.3], "nice": False}
        ),
        "y": number("share", "Variance predicted", axis={"format": ".0%", "tickCount": 5}),
    }
    colours = {METHODS[method]: _COLOURS[method] for method in gains["method"]}
    colour = named_colour("label", colours)
    ours, baseline = "datum.method === 'calendar'", "datum.method !== 'calendar'"
    tip = tooltip(label="Method", types=("Types", ","), share=("Variance predicted", ".1%"))
    ring = {"size": 260, "stroke": INK, "strokeWidth": 2, "opacity": 1}
    layers = [
        mark(
            "rule",
            {"strokeDash": [4, 3]},
            transform=[{"filter": baseline}],
            y=at["y"],
            color=colour,
        ),
        mark("line", {"strokeWidth": 2}, transform=[{"filter": ours}], **at, color=colour),
        mark("circle", {"size": 70, "opacity": 1}, **at, color=colour, tooltip=tip),
    ]
    note = ""
    if gains["chosen"].any():
        layers.append(mark("point", ring, transform=[{"filter": "datum.chosen"}], **at))
        note = "The ring marks the number chosen."
    spec = layer(*layers, data=rows, height=280)
    return Chart("gains", "Variance predicted on held-out weeks", spec, note=note, width=520)
