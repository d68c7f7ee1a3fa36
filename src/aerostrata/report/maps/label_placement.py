"""Greedy placement of point labels that stays valid at every scale.

Each label gets one side of its dot and a minimum scale, and is shown at every scale from there up.
Labels therefore never jump or flicker while a map is panned or zoomed. This is known as consistent
dynamic map labelling.

Labels are placed in order of importance. A label fits at a scale if it lies inside the plot,
overlaps no earlier label, and hides only much smaller dots. It takes the side on which it fits at
the most scales while hiding least.
"""

from typing import NamedTuple

import numpy as np
import polars as pl

from aerostrata.cluster.compiled import jit
from aerostrata.core.arrays import Floats, Ints

HALF_HEIGHT = 6  # pixels, of a line of text
GAP = 2  # pixels between a dot and its label
# Directions from a dot, as (across, down), in order of preference.
SIDES = np.array(
    [(1, 0), (-1, 0), (0, -1), (0, 1), (0.7, -0.7), (-0.7, -0.7), (0.7, 0.7), (-0.7, 0.7)]
)

# A hidden dot weighs (its radius / the labelled dot's radius)^4, so an equal dot weighs 1.
_MAX_HIDDEN = 0.3
# The most important labels may hide any dots, because a map of Europe must name London. This is
# their number at scale 1, and it grows with the scale.
_ESSENTIAL_LABELS = 12
_COST_PER_SIDE = 0.05  # so that a later side in `SIDES` is taken only if it is clearly better
_NEVER = 999.0  # the minimum scale of a label that fits at none

_X, _Y, _RADIUS, _HALF_WIDTH, _MIN_SCALE = range(5)  # the columns of `dots`
_Drawn = tuple[float, float, float]  # one view's width, height and dot factor


class Views(NamedTuple):
    """The sizes at which a plot may be drawn.

    Attributes:
        scales: Shape (views,), ascending: the plot's width as a multiple of its usual width.
        sizes: Shape (views, 2): its width and height in pixels, including any part out of sight.
        dot_factors: Shape (views,): the factor on the radii of its dots.
    """

    scales: Floats
    sizes: Floats
    dot_factors: Floats


def place_labels(
    positions: Floats,
    radii: Floats,
    half_widths: Floats,
    views: Views,
    min_scales: Floats,
    groups: Ints | None = None,
) -> pl.DataFrame:
    """For each dot, its label's `side` (a row of `SIDES`) and the `min_scale` at which it is shown.

    Args:
        positions: Shape (dots, 2), most important first: across and down the plot, from 0 to 1.
        radii, half_widths: Of each dot and of its label, in pixels.
        min_scales: For each dot, the scale below which it gets no label even if there is room.
        groups: If given, each group of dots is labelled as if the others were not there.
    """
    dots = np.column_stack([positions, radii, half_widths, min_scales]).astype(np.float64)
    if groups is None:
        groups = np.zeros(len(dots), np.int64)
    sides, first_views = np.zeros((2, len(dots)), np.int64)
    for group in np.unique(groups):
        members = groups == group
        sides[members], first_views[members] = _place(dots[members], views)
    scales = np.append(np.floor(views.scales * 100) / 100, _NEVER)
    return pl.DataFrame({"side": sides, "min_scale": scales[first_views]})


def _place(dots: Floats, views: Views) -> tuple[Ints, Ints]:
    """Each label's side, and the index of the first view that shows it."""
    sides, first_views = np.zeros(len(dots), np.int64), np.full(len(dots), len(views.scales))
    # Shape (views, 2): only dots within these shares of the width and height can meet a label.
    text = 4 * np.array([dots[:, _HALF_WIDTH].max(), HALF_HEIGHT])
    gaps = 2 * (dots[:, _RADIUS].max() * views.dot_factors + GAP)
    reach = (text + gaps[:, None]) / views.sizes
    by_x = dots[:, _X].argsort()
    xs, ys = dots[by_x, _X], dots[by_x, _Y]
    # Allocated here, because `np.empty` is slow to compile.
    scratch = np.empty((2 * len(dots), 5)), np.empty(len(SIDES), np.int64), np.empty(len(SIDES))
    _place_in_order(dots, by_x, by_x.argsort(), xs, ys, reach, *views, scratch, sides, first_views)
    return sides, first_views


@jit
def _place_in_order(
    dots: Floats,
    by_x: Ints,
    x_ranks: Ints,
    xs: Floats,
    ys: Floats,
    reach: Floats,
    scales: Floats,
    sizes: Floats,
    dot_factors: Floats,
    scratch: tuple[Floats, Ints, Floats],
    sides: Ints,
    first_views: Ints,
) -> None:
    """Fill `sides` and `first_views`. `by_x`, `xs` and `ys` list the dots from left to right.

    For each label, zoom out from the largest view until it no longer fits on any side.
    """
    boxes, firsts, costs = scratch
    for i in range(len(dots)):
        for side in range(len(SIDES)):
            firsts[side], costs[side] = len(scales), side * _COST_PER_SIDE
        left = right = x_ranks[i]
        x, y, radius = dots[i, _X], dots[i, _Y], dots[i, _RADIUS]
        view, fits = len(scales) - 1, True
        while fits and view >= 0 and scales[view] >= dots[i, _MIN_SCALE]:
            while left > 0 and xs[left - 1] > x - reach[view, 0]:
                left -= 1
            while right < len(xs) and xs[right] < x + reach[view, 0]:
                right += 1
            # The nearby dots and labels, as boxes. Overlapping a label has infinite weight.
            drawn, count = (sizes[view, 0], sizes[view, 1], dot_factors[view]), np.int64(0)
            for rank in range(left, right):
                if abs(ys[rank] - y) < reach[view, 1] and rank != x_ranks[i]:
                    j = by_x[rank]
                    half, weight = dots[j, _RADIUS] * drawn[2], (dots[j, _RADIUS] / radius) ** 4
                    _store_box(
                        boxes, count, xs[rank] * drawn[0], ys[rank] * drawn[1], half, half, weight
                    )
                    count += 1
                    if first_views[j] <= view:
                        at_x, at_y = _label_centre(dots, j, sides[j], drawn)
                        half = dots[j, _HALF_WIDTH] + GAP
                        _store_box(boxes, count, at_x, at_y, half, float(HALF_HEIGHT), np.inf)
                        count += 1
            essential = i < _ESSENTIAL_LABELS or i < _ESSENTIAL_LABELS * scales[view]
            fits = _try_sides(dots, i, view, drawn, boxes, count, essential, firsts, costs)
            view -= 1
        sides[i] = _cheapest_side(firsts, costs)
        first_views[i] = firsts[sides[i]]


@jit
def _try_sides(
    dots: Floats,
    i: int,
    view: int,
    drawn: _Drawn,
    boxes: Floats,
    count: np.int64,
    essential: bool,
    firsts: Ints,
    costs: Floats,
) -> bool:
    """Extend label i to `view` on each side that has fitted so far. True if any side still fits.

    `firsts` holds each side's first view, and `costs` how much it has hidden.
    """
    half, fits = dots[i, _HALF_WIDTH], False
    for side in range(len(SIDES)):
        x, y = _label_centre(dots, i, side, drawn)
        inside = half < x < drawn[0] - half and HALF_HEIGHT < y < drawn[1] - HALF_HEIGHT
        if firsts[side] != view + 1 or not inside:
            continue
        hidden = 0.0
        for b in range(count):
            overlaps = (abs(boxes[b, 0] - x) < half + boxes[b, 2]) & (
                abs(boxes[b, 1] - y) < HALF_HEIGHT + boxes[b, 3]
            )
            hidden += boxes[b, 4] if overlaps else 0.0
        if hidden <= _MAX_HIDDEN or (essential and hidden < np.inf):
            firsts[side], fits = view, True
            costs[side] += hidden / (hidden + 2)
    return fits


@jit
def _cheapest_side(firsts: Ints, costs: Floats) -> int:
    """Each view without the label adds 1 to a side's cost, which is more than any view with it."""
    best = 0
    for side in range(len(SIDES)):
        if firsts[side] + costs[side] < firsts[best] + costs[best]:
            best = side
    return best


@jit
def _store_box(
    boxes: Floats, row: np.int64, x: float, y: float, half_x: float, half_y: float, weight: float
) -> None:
    """Store a box: its centre and half its size, in pixels, and the weight of overlapping it."""
    boxes[row, 0], boxes[row, 1], boxes[row, 2], boxes[row, 3] = x, y, half_x, half_y
    boxes[row, 4] = weight


@jit
def _label_centre(dots: Floats, i: int, side: int, drawn: _Drawn) -> tuple[float, float]:
    """The centre, in pixels, of the label of dot i on the given side."""
    width, height, dot_factor = drawn
    across, down = SIDES[side, 0], SIDES[side, 1]
    gap = dots[i, _RADIUS] * dot_factor + GAP
    x = dots[i, _X] * width + across * gap + np.sign(across) * dots[i, _HALF_WIDTH]
    return x, dots[i, _Y] * height + down * (gap + HALF_HEIGHT)
