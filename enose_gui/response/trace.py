"""Holds live readings and reduces them for drawing."""

import math

import numpy as np

from enose_drivers.device import Floats

_MOST_VALUES = 8_000_000


class Trace:
    """Gives each stretch of rows as its minimum and maximum, so that no spike is lost at any zoom.

    Finished stretches are kept from frame to frame, so a frame costs the same however long the trace is.
    Beyond a fixed size, the oldest half is dropped.
    """

    def __init__(self, channels: int) -> None:
        self._capacity = 2 ** int(math.log2(_MOST_VALUES / channels))
        self._time = np.empty(self._capacity)
        self._values = np.empty((self._capacity, channels))
        self._rows = self._bin_rows = self._first_bin = 0
        self._low: Floats = np.empty((0, channels))
        self._high: Floats = np.empty((0, channels))

    def clear(self) -> None:
        self._rows = 0
        self._forget_bins()

    def __len__(self) -> int:
        return self._rows

    @property
    def time(self) -> Floats:
        return self._time[: self._rows]

    @property
    def values(self) -> Floats:
        return self._values[: self._rows]

    def append(self, time: Floats, values: Floats) -> None:
        half = self._capacity // 2
        time, values = time[-half:], values[-half:]
        if self._rows + len(time) > self._capacity:
            self._time[:half], self._values[:half] = self.time[-half:], self.values[-half:]
            self._rows = half
            self._forget_bins()
        rows = slice(self._rows, self._rows + len(time))
        self._time[rows], self._values[rows] = time, values
        self._rows = rows.stop

    def rows_between(self, start: float, stop: float) -> slice:
        first, last = np.searchsorted(self.time, (start, stop))
        return slice(int(first), int(last))

    def envelope(self, start: float, stop: float, pixels: int) -> tuple[Floats, Floats, Floats]:
        """Times, minima and maxima for a view that is `pixels` wide, at one to two pixels a bin."""
        rows = self.rows_between(start, stop)
        first, last = max(0, rows.start - 1), min(self._rows, rows.stop + 1)
        span = self._time[last - 1] - self._time[first] if last > first else 0
        rows_a_pixel = (last - first) / span * (stop - start) / max(pixels, 1) if span > 0 else 0
        if rows_a_pixel <= 1:
            return self._time[first:last], self._values[first:last], self._values[first:last]
        size = 2 ** math.ceil(math.log2(rows_a_pixel))
        first_bin = first // size
        kept = first_bin - self._first_bin
        if size != self._bin_rows or not 0 <= kept <= len(self._low):
            self._forget_bins()
            kept = 0
        low, high = self._low[kept:], self._high[kept:]
        fresh = self._values[(first_bin + len(low)) * size : min(self._rows, math.ceil(last / size) * size)]
        if len(fresh):
            starts = np.arange(0, len(fresh), size)
            low = np.concatenate([low, np.fmin.reduceat(fresh, starts)])
            high = np.concatenate([high, np.fmax.reduceat(fresh, starts)])
        finished = self._rows // size - first_bin
        self._bin_rows, self._first_bin, self._low, self._high = (size, first_bin, low[:finished], high[:finished])
        shown = math.ceil(last / size) - first_bin
        middles = np.minimum((first_bin + np.arange(shown)) * size + size // 2, self._rows - 1)
        return self._time[middles], low[:shown], high[:shown]

    def _forget_bins(self) -> None:
        self._bin_rows = self._first_bin = 0
        self._low, self._high = self._low[:0], self._high[:0]
