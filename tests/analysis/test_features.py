import numpy as np
import pytest
from scipy.signal import lfilter

from enose_gui.analysis.features import describe, leaky_sum
from enose_gui.analysis.recipe import Features
from helpers import make_session


def test_the_five_features_match_the_papers_equations_in_a_plain_loop():
    rng = np.random.default_rng(0)
    ohm = 50 + np.cumsum(rng.normal(0, 0.1, 3000))
    session = make_session(ohm[:, None], rate_hz=100.0, phases=(("baseline", 0, 200), ("exposure", 200, 3000)))
    response = (ohm - ohm[:200].mean()) / ohm[:200].mean()
    expected = [np.abs(response).max(), np.trapezoid(response, dx=0.01) / 29.99]
    for a in (0.005, 0.05, 0.5):
        y, largest = 0, 0
        for k in range(1, len(response)):
            y = (1 - a) * y + a * (response[k] - response[k - 1])
            largest = max(largest, abs(y))
        expected.append(largest)
    np.testing.assert_allclose(describe(session, Features()).values, expected, rtol=1e-4)


@pytest.mark.parametrize("length", [1, 31, 32, 33, 5000])
@pytest.mark.parametrize("decay", [0.0, 0.5, 0.995])
def test_leaky_sum_is_scipys_recursive_filter(length, decay):
    values = np.random.default_rng(1).normal(size=(3, length))
    np.testing.assert_allclose(leaky_sum(values, decay), lfilter([1], [1, -decay], values), atol=1e-10)


def curve(rate_hz, known=True):
    seconds = np.arange(0, 200, 1 / rate_hz)
    ohm = 10 - 5 / (1 + np.exp(-(seconds - 60) / 8))
    return describe(make_session(ohm[:, None], rate_hz=rate_hz if known else None), Features()).values


@pytest.mark.parametrize("known", [True, False])
def test_one_curve_gives_the_same_features_at_other_rates(known):
    np.testing.assert_allclose(curve(2.0, known), curve(100.0, known), rtol=0.01)
