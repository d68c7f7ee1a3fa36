"""Fit a map to its airports, moving remote ones (such as Hawaii's) to insets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from aerostrata.core.arrays import Floats
from aerostrata.report.maps.geography.projection import (
    Box,
    Projection,
    projection_for,
    unit_vectors,
)

Rows = NDArray[np.intp]

WIDTH = 1000  # of every map's frame, in pixels; the chart scales the frame to the screen
MIN_HEIGHT, MAX_HEIGHT = 440, 740
MARGIN = 26
INSET_HEIGHT, INSET_MARGIN, GUTTER = 170, 16, 8
MAX_INSETS = 4
# Remote airports less than this angle apart share an inset.
MIN_INSET_SEPARATION = np.radians(15)
# Pixels, at the main map's scale, from its airports to the nearest one that is left out.
MIN_GAP_TO_INSET = 90
# Insets are considered only if the median gap between neighbours is at most this many pixels.
CROWDED_SPACING = 15
MIN_MAIN_SHARE = 0.75  # of all route ends, which must stay on the main map
MIN_ENLARGEMENT = 1.4  # of the main map, for insets to be worth having


@dataclass(frozen=True)
class Panel:
    """The main map or an inset, with the row numbers of the airports that it shows."""

    box: Box
    projection: Projection
    rows: Rows


def frame(places: Floats, degrees: Rows) -> list[Panel]:
    """The main panel, then any insets from west to east in a strip below it.

    `places` (n, 2) holds longitude and latitude, and `degrees` (n,) each airport's degree.
    """
    whole = _main_panel(places, np.arange(len(places)))
    order, gaps = _prim_order(places, start=int(degrees.argmax()))
    if np.median(gaps) * whole.projection.scale > CROWDED_SPACING:
        return [whole]
    # Grow the main map from the best-connected airport. It may stop only before a gap that is
    # longer than all the gaps inside it, which makes it a single-linkage cluster.
    share = np.cumsum(degrees[order] + 1) / (degrees + 1).sum()
    ends = np.flatnonzero(
        (gaps[1:] > np.maximum.accumulate(gaps)[:-1]) & (share[:-1] > MIN_MAIN_SHARE)
    )
    candidates = [_main_panel(places, order[: end + 1]) for end in ends]
    candidates = [
        main
        for main, gap in zip(candidates, gaps[ends + 1], strict=True)
        if gap * main.projection.scale > MIN_GAP_TO_INSET
        and main.projection.scale > MIN_ENLARGEMENT * whole.projection.scale
    ]
    if not candidates:
        return [whole]
    # Take the candidate with most airports, unless a smaller one would be much more enlarged.
    largest = max(main.projection.scale for main in candidates)
    main = [main for main in candidates if MIN_ENLARGEMENT * main.projection.scale >= largest][-1]
    points = main.projection.place(places)
    inside = ((points > main.box.low + GUTTER) & (points < main.box.high - GUTTER)).all(axis=1)
    main = Panel(main.box, main.projection, np.flatnonzero(inside))
    return [main, *_insets(places, np.flatnonzero(~inside), main)]


def _main_panel(places: Floats, rows: Rows) -> Panel:
    projection = projection_for(places[rows])
    across, down = projection.span(places[rows])
    height = np.clip((WIDTH - 2 * MARGIN) * down / across + 2 * MARGIN, MIN_HEIGHT, MAX_HEIGHT)
    box = Box(0, 0, WIDTH, round(height))
    return Panel(box, projection.fitted(places[rows], box, margin=MARGIN), rows)


def _insets(places: Floats, rows: Rows, main: Panel) -> list[Panel]:
    """Group the remote airports by single linkage, and give each group a panel."""
    order, gaps = _prim_order(places[rows], start=0)
    widest = np.argsort(-gaps, kind="stable")[: MAX_INSETS - 1]
    cuts = np.sort(widest[gaps[widest] > MIN_INSET_SEPARATION])
    groups = np.split(rows[order], cuts)
    groups.sort(key=lambda group: float(np.median(main.projection.east(places[group, 0]))))
    width = (WIDTH + GUTTER) / max(len(groups), 3) - GUTTER
    panels = []
    for number, group in enumerate(groups):
        box = Box(number * (width + GUTTER), main.box.height + GUTTER, width, INSET_HEIGHT)
        projection = projection_for(places[group]).fitted(places[group], box, margin=INSET_MARGIN)
        panels.append(Panel(box, projection, group))
    return panels


def _prim_order(places: Floats, *, start: int) -> tuple[Rows, Floats]:
    """The order in which Prim's algorithm adds the places to a minimum spanning tree.

    Also returns the length, in radians, of the edge that adds each. Splitting the order at the
    longest edges gives the single-linkage clusters.
    """
    vectors = unit_vectors(places)
    best_cosine = np.full(len(places), -1.0)
    unvisited = np.ones(len(places), dtype=bool)
    order, cosines = [start], [1.0]
    for _ in range(len(places) - 1):
        unvisited[order[-1]] = False
        best_cosine = np.where(unvisited, np.maximum(best_cosine, vectors @ vectors[order[-1]]), -2)
        order.append(int(best_cosine.argmax()))
        cosines.append(best_cosine[order[-1]])
    return np.array(order), np.arccos(np.clip(cosines, -1, 1))
