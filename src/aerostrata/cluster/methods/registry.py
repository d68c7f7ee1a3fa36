"""The clustering methods by name."""

from aerostrata.cluster.methods.kmeans import kmeans_sweep
from aerostrata.cluster.methods.kmedoids import kmedoids_sweep
from aerostrata.cluster.methods.tree import LINKAGES, tree
from aerostrata.core.arrays import Floats, Ints

METHODS = ("kmeans", "kmedoids", *LINKAGES)
# The names used by R and NbClust.
ALIASES = {"pam": "kmedoids", "ward.d2": "ward", "mcquitty": "weighted"}


def canonical_method(method: str) -> str:
    """Normalise a method's name, such as "K-Means" or "pam", to one of `METHODS`."""
    name = str(method).lower().replace("-", "").replace("_", "")
    name = ALIASES.get(name, name)
    if name not in METHODS:
        raise ValueError(f"Unknown method {method!r}. Use one of: {', '.join(METHODS)}.")
    return name


def partitions_by(method: str, x: Floats, ks: list[int], seed: int) -> dict[int, Ints]:
    """Cluster `x` by one of `METHODS`, and return the labels by k, capped at the distinct rows."""
    if method in LINKAGES:
        dendrogram = tree(x, method)
        return {min(k, dendrogram.distinct): dendrogram.cut(k) for k in ks}
    sweep = kmeans_sweep if method == "kmeans" else kmedoids_sweep
    return {k: fit.labels for k, fit in sweep(x, ks, seed=seed).items()}
