import numpy as np
import pytest

from aerostrata.days.unusual.level_shifts import in_lasting_loss, possible_level_shifts
from aerostrata.days.unusual.running_window import RunningWindow


@pytest.mark.parametrize(("days", "lasting"), [(5, []), (6, [10, 11, 12, 13, 14, 15])])
def test_a_loss_has_lasted_from_six_days(days, lasting):
    low = np.zeros(30, bool)
    low[10 : 10 + days] = True
    assert np.flatnonzero(in_lasting_loss(low, RunningWindow(hindsight=True))).tolist() == lasting


@pytest.mark.parametrize(
    ("run", "faulty", "shifts"),
    [
        ([300, 300, 300], [], []),
        ([300, 300, 300, 300], [], [13, 14, 15]),
        ([900, 900, 900, 900, 900], [], [13, 14, 15, 16]),
        ([300, 900, 300, 900], [], []),
        ([300, 300, 300, 300], [11], []),
    ],
)
def test_a_level_may_shift_after_four_days_in_one_direction(run, faulty, shifts):
    expected = np.full(30, 600.0)
    totals = expected.copy()
    totals[10 : 10 + len(run)] = run
    reliable = ~np.isin(np.arange(30), faulty)
    assert np.flatnonzero(possible_level_shifts(totals, expected, reliable)).tolist() == shifts
