"""Silhouettes, agreement, components and scaling, against scikit-learn."""

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.preprocessing import minmax_scale, scale
from threadpoolctl import threadpool_limits

from aerostrata.cluster.components import principal_components
from aerostrata.cluster.measures.agreement import adjusted_rand
from aerostrata.cluster.measures.silhouette import silhouettes, silhouettes_by_partition
from aerostrata.cluster.scaling import min_max, z_scores
from tests.cluster.samples import blobs, counts


def test_a_lone_row_has_silhouette_zero():
    assert silhouettes([100, 102, 300], ["a", "a", "b"]) == pytest.approx([0.99, 98 / 99, 0])


def test_silhouettes_of_several_partitions_equal_scikit_learns():
    x = counts(1000, columns=5)
    labelings = [np.random.default_rng(k).integers(k, size=1000) for k in (2, 5, 400)]
    expected = np.array([silhouette_samples(x, labels) for labels in labelings])
    assert silhouettes_by_partition(x, labelings) == pytest.approx(expected)


def test_silhouettes_are_zero_with_nothing_to_compare():
    assert silhouettes([1, 2, 3], [0, 0, 0]).tolist() == [0, 0, 0]
    assert silhouettes([5, 5, 5, 5], [0, 0, 1, 1]).tolist() == [0, 0, 0, 0]


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ([0, 0, 1, 1], list("bbaa")),
        ([0, 0, 1, 1], [0, 1, 0, 1]),
        ([0, 0, 0], [1, 1, 1]),
        ([0, 0, 0], [0, 1, 2]),
        ([0, 1, 2], [5, 6, 7]),
        ([0], [0]),
        (np.arange(200_000) // 70_000, np.arange(200_000) // 90_000),
    ],
)
def test_adjusted_rand_equals_scikit_learns(a, b):
    assert adjusted_rand(a, b) == pytest.approx(adjusted_rand_score(a, b))


def test_components_equal_scikit_learns():
    x = counts(200, columns=3) * [1, 2, 3]
    ours, theirs = principal_components(x, 2), PCA(2).fit(x)
    assert ours.loadings == pytest.approx(theirs.components_)
    assert ours.explained == pytest.approx(theirs.explained_variance_ratio_)
    assert ours.scores == pytest.approx(theirs.transform(x))


def test_blas_threads_change_no_bit_of_a_years_components():
    x, found = counts(365, columns=48, top=30), []
    for threads in (1, 2):
        with threadpool_limits(threads):
            found.append(principal_components(x, 8).scores)
    assert np.array_equal(*found)


def test_components_beyond_the_span_are_zero():
    line = principal_components(np.outer([1, 2, 4], [0.3, 0.4]), 3)
    assert line.explained == pytest.approx([1, 0, 0])
    assert line.loadings == pytest.approx(np.array([[0.6, 0.8], [0, 0], [0, 0]]))
    assert not principal_components([[0.1, 7]] * 10, 2).scores.any()


@pytest.mark.parametrize(("ours", "theirs"), [(min_max, minmax_scale), (z_scores, scale)])
def test_scaling(ours, theirs):
    x, _ = blobs([20, 10])
    assert ours(x) == pytest.approx(theirs(x))
    assert ours(x[:, 0]) == pytest.approx(theirs(x[:, 0]))
    assert not ours([[0.1, 0.3, 0], [0.1, 0.1 + 0.2, 0], [0.1, 0.3, 0]]).any()


@pytest.mark.parametrize(
    "measure",
    [
        min_max,
        z_scores,
        lambda x: principal_components(x, 2).scores,
        lambda x: silhouettes(x, x[:, 0] > x[:, 1]),
    ],
)
def test_row_order_changes_no_bit(measure):
    x, _ = blobs([700])
    order = np.random.default_rng(0).permutation(700)
    assert np.array_equal(measure(x[order]), measure(x)[order])
