import numpy as np
import pytest

from aerostrata.days.counts import DayCounts
from aerostrata.days.delays import DelayModel


def departures(counts):
    dates = np.datetime64("2023-01-02") + np.arange(len(counts))
    return DayCounts(dates, np.asarray(counts, float)[:, None], ("departures",))


def test_a_new_schedule_is_delayed_and_thinned_as_the_old_ones_were():
    random = np.random.default_rng(0)
    planned = random.poisson(0.3, (60, 1440))
    flown = np.roll(random.binomial(planned, 0.8), 20, axis=1)
    delay_model = DelayModel.fit(departures(planned), departures(flown))
    bank = np.zeros((1, 1440))
    bank[0, 9 * 60 + 55] = 50
    hours = delay_model.apply(departures(bank)).counts[0, 0]
    assert hours[10] == pytest.approx(40, abs=2)
    assert hours.sum() == pytest.approx(40, abs=1)


def test_without_curves_only_the_shares_move():
    shift = np.zeros((1, 24))
    shift[0, 7:9] = -0.1, 0.1
    plan = np.zeros((1, 24))
    plan[0, 7:9] = 60, 40
    hours = DelayModel(0.9, shift).apply(departures(plan)).counts[0, 0]
    assert hours[7:9] == pytest.approx([45, 45])
