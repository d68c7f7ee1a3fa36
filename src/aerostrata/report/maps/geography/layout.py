"""A force-directed graph layout, for a network that has no coordinates."""

import numpy as np

from aerostrata.core.arrays import Floats
from aerostrata.report.maps.geography.framing import Rows
from aerostrata.report.maps.geography.projection import Box

PIVOTS = 50
ITERATIONS = 120
REPULSION_SAMPLE = 300  # nodes that repel the others in one iteration, which keeps the cost linear
GRAVITY = 0.6  # a pull to the centre, which keeps separate components in view


def graph_layout(nodes: int, pairs: Rows, box: Box, *, margin: float, seed: int) -> Floats:
    """Positions (nodes, 2) inside the box, with linked nodes near each other.

    The Fruchterman-Reingold algorithm refines a first layout from pivot MDS. A link's attraction is
    divided by the smaller degree of its ends, or an airline's hubs would collapse into one dot.
    """
    rng = np.random.default_rng(seed)
    tail, head = np.concatenate([pairs, pairs[:, ::-1]]).T
    degree = np.bincount(tail, minlength=nodes)
    strength = 1 / np.minimum(degree[tail], degree[head])[:, None]
    extent = np.sqrt(nodes)
    points = _pivot_mds(nodes, pairs, rng.permutation(nodes)[:PIVOTS]) * extent / 2
    points += rng.normal(size=(nodes, 2)) / 2
    for temperature in np.geomspace(extent / 5, 0.02, ITERATIONS):
        link = points[head] - points[tail]
        attraction = _sum_by(tail, link * strength * np.hypot(*link.T)[:, None], nodes)
        force = (
            attraction
            + _repulsion(points, rng.permutation(nodes)[:REPULSION_SAMPLE])
            - GRAVITY * points
        )
        points += force * (temperature / np.maximum(np.hypot(*force.T), temperature))[:, None]
    points -= points.mean(axis=0)
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]  # longest axis horizontal
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    zoom = (box.high - box.low - 2 * margin) / np.maximum(np.ptp(points, axis=0), 1)
    return np.asarray(
        (points - middle) * np.minimum(zoom, 1.5 * zoom.min()) + (box.low + box.high) / 2
    )


def _pivot_mds(nodes: int, pairs: Rows, pivots: Rows) -> Floats:
    """Pivot MDS (Brandes and Pich 2007): unit-variance positions that follow path lengths."""
    from scipy.sparse import coo_array  # slow to import, and rarely needed
    from scipy.sparse.csgraph import dijkstra

    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(nodes, nodes)).tocsr()
    distances = dijkstra(links, directed=False, indices=pivots).T
    squares = np.minimum(distances, distances[np.isfinite(distances)].max() + 1) ** 2
    squares -= squares.mean(axis=0)
    squares -= squares.mean(axis=1, keepdims=True)
    axes, singular_values, _ = np.linalg.svd(squares, full_matrices=False)
    return np.asarray(axes[:, :2] * np.sqrt(nodes * singular_values[:2] / singular_values[0]))


def _repulsion(points: Floats, sample: Rows) -> Floats:
    """The repulsive force on each node, proportional to 1 / distance, estimated from a sample."""
    across = np.subtract.outer(points[:, 0], points[sample, 0], dtype=np.float32)
    down = np.subtract.outer(points[:, 1], points[sample, 1], dtype=np.float32)
    weight = len(points) / len(sample) / (across * across + down * down + 0.01)
    return np.column_stack([np.einsum("ij,ij->i", part, weight) for part in (across, down)])


def _sum_by(node: Rows, vectors: Floats, nodes: int) -> Floats:
    return np.column_stack([np.bincount(node, part, nodes) for part in vectors.T])
