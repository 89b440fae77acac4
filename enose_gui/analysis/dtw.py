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


def dtw_distances(runs: Sequence[Floats], band: float = 1.0) -> Floats:
    """Between all runs, each samples x channels. A path stays within `band` x the longer length of the diagonal."""
    centre = np.mean([run.mean(axis=0) for run in runs], axis=0)
    padding = ((0, -len(centre) % _CHANNELS_A_PASS), (0, 0))
    forwards = [np.pad((run - centre).T, padding).astype(np.float32, order="C") for run in runs]
    backwards = [np.ascontiguousarray(run[:, ::-1]) for run in forwards]
    distances = np.zeros((len(runs), len(runs)))
    for one, other in zip(*np.triu_indices(len(runs), 1), strict=True):
        distances[one, other] = distances[other, one] = _warp(forwards[one], backwards[other], float(band))
    return distances


@numba.njit(cache=True, fastmath=True, nogil=True)  # type: ignore[untyped-decorator]
def _warp(x: Floats, y_backwards: Floats, band: float) -> float:
    """Goes by anti-diagonals, whose cells do not depend on each other and so fill the CPU's vectors.

    Only three are kept, so memory is linear in the length. Cell (i, j) is at place i + 1 of its diagonal.
    """
    n, m = x.shape[1], y_backwards.shape[1]
    sums, lengths = np.full((3, n + 2), _FAR), np.zeros((3, n + 2))
    sums[1, 0] = 0.0
    squares = np.empty(n, np.float32)
    along = (n - 1) / max(n + m - 2, 1)
    reach = max(band * max(n, m) / 2, 1.0) if band < 1 else n + m
    for diagonal in range(n + m - 1):
        first = max(0, diagonal - m + 1, int(np.ceil(diagonal * along - reach - 1e-9)))
        stop = min(n, diagonal + 1, int(diagonal * along + reach + 1e-9) + 1)
        count, shift = stop - first, m - 1 - diagonal
        squares[:count] = 0
        for c in range(0, x.shape[0], _CHANNELS_A_PASS):
            a0, a1, a2, a3 = x[c, first:], x[c + 1, first:], x[c + 2, first:], x[c + 3, first:]
            j = first + shift
            b0, b1, b2, b3 = y_backwards[c, j:], y_backwards[c + 1, j:], y_backwards[c + 2, j:], y_backwards[c + 3, j:]
            for k in range(count):
                d0, d1, d2, d3 = a0[k] - b0[k], a1[k] - b1[k], a2[k] - b2[k], a3[k] - b3[k]
                squares[k] += d0 * d0 + d1 * d1 + d2 * d2 + d3 * d3
        now, last, before = diagonal % 3, (diagonal + 2) % 3, (diagonal + 1) % 3
        corner, above, left = sums[before, first:], sums[last, first:], sums[last, first + 1 :]
        corner_n, above_n, left_n = lengths[before, first:], lengths[last, first:], lengths[last, first + 1 :]
        out, out_n = sums[now, first + 1 :], lengths[now, first + 1 :]
        for k in range(count):
            best, steps, up, up_n, side, side_n = corner[k], corner_n[k], above[k], above_n[k], left[k], left_n[k]
            steps = up_n if up < best else steps
            best = min(best, up)
            steps = side_n if side < best else steps
            out[k] = min(best, side) + np.sqrt(squares[k])
            out_n[k] = steps + 1
        sums[now, first] = sums[now, stop + 1] = _FAR
    final = (n + m - 2) % 3
    return sums[final, n] / lengths[final, n]
