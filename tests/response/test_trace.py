import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from enose_gui.response.trace import Trace


@given(st.lists(st.integers(1, 3000), min_size=1, max_size=8), st.integers(0, 2**32 - 1), st.booleans())
def test_no_spike_is_lost_however_the_data_arrives_and_the_view_moves(sizes, seed, scrolls):
    rng, trace, rows = np.random.default_rng(seed), Trace(2), 0
    values = rng.standard_cauchy((sum(sizes), 2))
    for size in sizes:
        trace.append(np.arange(rows, rows + size) / 100, values[rows : rows + size])
        rows += size
        start = rng.uniform(0, rows / 100 - 0.01) if scrolls else 0
        time, low, high = trace.envelope(start, start + 100, pixels=200)
        visible = trace.values[trace.rows_between(start, start + 100)]
        assert len(time) <= 203
        assert (high.max(axis=0) >= visible.max(axis=0)).all() and (low.min(axis=0) <= visible.min(axis=0)).all()
        assert np.isin(high, values).all()


def test_a_full_trace_drops_its_oldest_rows():
    trace = Trace(1000)
    for start in range(0, 20_000, 1000):
        trace.append(np.arange(start, start + 1000.0), np.full((1000, 1000), start))
    assert len(trace) <= 4096 and trace.time[-1] == 19_999
    assert (np.diff(trace.time) == 1).all() and (trace.values[:, 0] == trace.time // 1000 * 1000).all()
