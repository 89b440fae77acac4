"""Multichannel dynamic time warping: the cheapest path's Euclidean cost, divided by its length."""

import os
from collections.abc import Sequence

import numpy as np

from enose_drivers.device import Floats
from enose_gui.folders import data_folder

# The installed program's own folder may be read-only.
os.environ.setdefault("NUMBA_CACHE_DIR", str(data_folder("cache") / "numba"))
import numba

_FAR = 1e300
_CHANNELS_A_PASS = 4
_STRIDE = 32  # a diagonal is worked in whole strides, since a loop's remainder goes cell by cell


def dtw_distances(runs: Sequence[Floats], band: float = 1.0) -> Floats:
    """Between all runs, each samples x channels. A path stays within `band` x the longer length of the diagonal."""
    centre = np.mean([run.mean(axis=0) for run in runs], axis=0)
    padding = ((0, -len(centre) % _CHANNELS_A_PASS), (0, _STRIDE))
    forwards, backwards = (
        [np.pad((run[::step] - centre).T, padding).astype(np.float32, order="C") for run in runs] for step in (1, -1)
    )
    distances = np.zeros((len(runs), len(runs)))
    for one, other in zip(*np.triu_indices(len(runs), 1), strict=True):
        distances[one, other] = distances[other, one] = _warp(forwards[one], backwards[other], float(band))
    return distances


@numba.njit(cache=True, fastmath=True, nogil=True)  # type: ignore[untyped-decorator]
def _warp(x: Floats, y_backwards: Floats, band: float) -> float:
    """Goes by anti-diagonals, whose cells do not depend on each other and so fill the CPU's vectors.

    Only three are kept, so memory is linear in the length. Cell (i, j) is at place i + 1 of its diagonal.
    """
    n, m = x.shape[1] - _STRIDE, y_backwards.shape[1] - _STRIDE
    sums, lengths = np.full((3, n + 2 + _STRIDE), _FAR), np.zeros((3, n + 2 + _STRIDE), np.float32)
    sums[1, 0] = 0.0
    squares = np.empty(n + _STRIDE, np.float32)
    along = (n - 1) / max(n + m - 2, 1)
    reach = max(band * max(n, m) / 2, 1.0) if band < 1 else n + m
    one = np.uint64(1)
    for diagonal in range(n + m - 1):
        first = max(0, diagonal - m + 1, int(np.ceil(diagonal * along - reach - 1e-9)))
        stop = min(n, diagonal + 1, int(diagonal * along + reach + 1e-9) + 1)
        # Unsigned places need no test for negative ones, which would keep these loops out of the vectors.
        start, mirrored = np.uint64(first), np.uint64(first + m - 1 - diagonal)
        count = np.uint64(max(0, stop - first + _STRIDE - 1) // _STRIDE * _STRIDE)
        for k in range(count):
            squares[k] = 0
        for c in range(0, x.shape[0], _CHANNELS_A_PASS):
            for k in range(count):
                i, j = start + k, mirrored + k
                d0, d1 = x[c, i] - y_backwards[c, j], x[c + 1, i] - y_backwards[c + 1, j]
                d2, d3 = x[c + 2, i] - y_backwards[c + 2, j], x[c + 3, i] - y_backwards[c + 3, j]
                squares[k] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
        now, last, before = diagonal % 3, (diagonal + 2) % 3, (diagonal + 1) % 3
        for k in range(count):
            i = start + k
            best, up, side = sums[before, i], sums[last, i], sums[last, i + one]
            steps, up_steps, side_steps = lengths[before, i], lengths[last, i], lengths[last, i + one]
            steps = up_steps if up < best else steps
            best = min(best, up)
            steps = side_steps if side < best else steps
            sums[now, i + one] = min(best, side) + np.sqrt(squares[k])
            lengths[now, i + one] = steps + np.float32(1)
        sums[now, first] = sums[now, stop + 1] = _FAR
    final = (n + m - 2) % 3
    return sums[final, n] / lengths[final, n]
