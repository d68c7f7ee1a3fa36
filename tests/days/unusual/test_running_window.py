import numpy as np
import pytest
from scipy.ndimage import median_filter

from aerostrata.days.unusual.running_window import RunningWindow


@pytest.mark.parametrize("reach", [1, 2, 3, 5])
def test_running_medians_are_scipys_in_each_series(reach):
    values = np.random.default_rng(reach).integers(0, 30, (60, 2, 3)).astype(float)
    series = np.arange(60) % 3 * 4
    found = RunningWindow(hindsight=True).median(values, reach, series)
    for own in (series == label for label in (0, 4, 8)):
        expected = median_filter(values[own], (2 * reach + 1, 1, 1), mode="mirror")
        assert np.array_equal(found[own], expected)
