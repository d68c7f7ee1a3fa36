"""What every clustering method promises."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import adjusted_rand_score

from aerostrata.cluster.methods.registry import METHODS, canonical_method, partitions_by
from tests.cluster.samples import blobs, counts

pytestmark = pytest.mark.parametrize("method", METHODS)


def test_finds_well_separated_groups(method):
    x, truth = blobs([40, 7, 90, 20], gap=25)
    assert adjusted_rand_score(truth, partitions_by(method, x, [4], 0)[4]) == 1


@given(seed=st.integers(0, 999), rows=st.integers(1, 40), columns=st.integers(1, 4))
def test_groups_are_full_keep_identical_rows_and_ignore_row_order(method, seed, rows, columns):
    x = counts(rows, columns=columns, top=3, seed=seed)
    order = np.random.default_rng(seed).permutation(rows)
    distinct = len(np.unique(x, axis=0))
    found = partitions_by(method, x, [1, 2, 5, 9], 0)
    shuffled = partitions_by(method, x[order], [1, 2, 5, 9], 0)
    assert set(found) == {min(k, distinct) for k in (1, 2, 5, 9)}
    for k, labels in found.items():
        assert set(labels) == set(range(k))
        assert len(np.unique(np.c_[x, labels], axis=0)) == distinct
        assert np.array_equal(shuffled[k], labels[order])


def test_a_partition_depends_on_neither_threads_nor_the_other_k(method, monkeypatch):
    x, _ = blobs([500])
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 3)
    among_others = partitions_by(method, x, [2, 5, 7], 4)[5]
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1)
    assert np.array_equal(partitions_by(method, x, [5], 4)[5], among_others)


def test_a_hub_with_eight_spokes_has_two_groups_at_most(method):
    # Degree, mean path, clustering, betweenness and coreness.
    x = np.array([[8, 1, 0, 28, 1]] + [[1, 1.875, 0, 0, 1]] * 8)
    found = partitions_by(method, x, [4], 0)
    assert {k: labels.tolist() for k, labels in found.items()} == {2: [1] + [0] * 8}


@pytest.mark.parametrize(("scale", "offset"), [(1e-60, 0), (1e60, 0), (1, 1e11)])
def test_units_and_origin_do_not_matter(method, scale, offset):
    x, truth = blobs([30, 10, 20], gap=25)
    assert adjusted_rand_score(truth, partitions_by(method, x * scale + offset, [3], 0)[3]) == 1


def test_is_known_by_name_in_any_case(method):
    assert canonical_method(method.upper()) == method
