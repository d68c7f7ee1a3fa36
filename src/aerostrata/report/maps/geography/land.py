"""The base map: Natural Earth's land and lakes, simplified and clipped for each panel."""

from functools import cache
from pathlib import Path

import numpy as np
import polars as pl

from aerostrata.core.arrays import Floats
from aerostrata.report.maps.geography.framing import Panel

BASE_MAP = Path(__file__).with_name("land.parquet")
STEPS_PER_DEGREE = 250
CREDIT = "Base map: Natural Earth (public domain)."
MIN_DETAIL_PIXELS = 0.45  # smaller features of the coast are left out


def land(panel: Panel) -> pl.Series:
    """Polygon rings of [x, y] in pixels. Filled by the non-zero rule, they leave the lakes open."""
    degrees = MIN_DETAIL_PIXELS / np.radians(panel.projection.scale)
    coast = _coast().filter(pl.col("octave") >= round(np.log2(degrees)))
    # A ring that crosses the map's edge shows on both sides, so try copies shifted by ±360°.
    copies = pl.concat(
        coast.with_columns(east=pl.col("lon") - panel.projection.meridian + 360 * turn, turn=turn)
        for turn in (-1, 0, 1)
    ).with_columns(pl.col("ring").cast(pl.Int32) * 3 + pl.col("turn"))
    copies = copies.filter((pl.col("east").abs() < 180).any().over("ring"))
    east = copies["east"].clip(-180, 180).to_numpy()
    points = panel.projection.pixels(east, copies["lat"].to_numpy())
    return _clip_rings(copies["ring"], points, panel)


def sea(panel: Panel) -> pl.Series:
    """The outline of the globe, clipped to the panel, as one ring."""
    lat, lon = np.linspace(-90, 90, 361), np.linspace(-180, 180, 721)
    east = np.concatenate([lon, np.full_like(lat, 180), -lon, np.full_like(lat, -180)])
    north = np.concatenate([np.full_like(lon, -90), lat, np.full_like(lon, 90), -lat])
    points = panel.projection.pixels(east, north)
    return _clip_rings(pl.zeros(len(points), eager=True), points, panel)


def _clip_rings(ring: pl.Series, points: Floats, panel: Panel) -> pl.Series:
    """Clamp points outside the panel to its edge, which fills the same area as true clipping."""
    x, y = np.clip(points, panel.box.low, panel.box.high).round(1).T
    table = pl.DataFrame({"ring": ring, "x": x, "y": y})
    before, after = (
        {name: pl.col(name) == pl.col(name).shift(step) for name in table.columns}
        for step in (1, -1)
    )
    repeated = before["ring"] & before["x"] & before["y"]
    collinear = (
        before["ring"] & after["ring"] & (before["x"] & after["x"] | before["y"] & after["y"])
    )
    rings = (
        table.filter(~repeated.fill_null(False))
        .filter(~collinear.fill_null(False))
        .group_by("ring", maintain_order=True)
        .agg(
            point=pl.concat_list("x", "y"),
            area=(pl.col("x").diff() * pl.col("y").rolling_mean(2)).sum(),
        )
        .filter(pl.col("area").abs() > MIN_DETAIL_PIXELS**2)
    )
    return rings["point"]


@cache
def _coast() -> pl.DataFrame:
    """The vertices in ring order. Each matters for detail of about 2 ** `octave` degrees."""
    return pl.read_parquet(BASE_MAP).select(
        "ring",
        "octave",
        lon=pl.col("east").cum_sum().over("ring") / STEPS_PER_DEGREE,
        lat=pl.col("north").cum_sum().over("ring") / STEPS_PER_DEGREE,
    )
