"""Rs = RL x (Vc - V) / V, and response = (Rs - R0) / R0."""

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.rig import Channel, Rig

RATIO = "ratio"  # the unit of readings that are already divided by their baseline
_ROWS_IN_CACHE = 1024
RAIL_MARGIN = 0.002  # of the supply: nearer to 0 V or to the rail, a divider says nothing about Rs


def is_divider(channel: Channel) -> bool:
    return channel.load_ohm is not None and (channel.unit == "V" or channel.volts_per_unit is not None)


def level_unit(channel: Channel) -> str:
    return "ohm" if is_divider(channel) else channel.unit


def gas_levels(rig: Rig, readings: Floats, clip: bool = False) -> Floats:
    """Gas channels x samples: resistance behind a divider, and otherwise the readings as they are.

    A divider at 0 V or at the rail gives NaN or, with `clip`, the last resistance that it can tell.
    """
    columns = rig.gas_columns
    # A converter's counts fit single precision, which is much quicker. Other readings keep all their digits.
    kind = np.float32 if all(map(is_divider, rig.gas_channels)) else np.float64
    levels = np.empty((len(columns), len(readings)), kind)
    for start in range(0, len(readings), _ROWS_IN_CACHE):
        block = readings[start : start + _ROWS_IN_CACHE]
        levels[:, start : start + _ROWS_IN_CACHE] = (block if len(columns) == block.shape[1] else block[:, columns]).T
    low_v, high_v = RAIL_MARGIN * rig.supply_v, (1 - RAIL_MARGIN) * rig.supply_v
    for level, channel in zip(levels, rig.gas_channels, strict=True):
        if not is_divider(channel):
            level[np.isinf(level)] = np.nan
            continue
        if channel.volts_per_unit:
            level *= channel.volts_per_unit
        if clip:
            np.clip(level, low_v, high_v, out=level)
        elif not (level.min(initial=low_v) >= low_v and level.max(initial=high_v) <= high_v):
            level[(level < low_v) | (level > high_v)] = np.nan
        np.divide(rig.supply_v, level, out=level)
        level -= 1
        level *= channel.load_ohm
    return levels


def reference(rig: Rig, levels: Floats, baseline_rows: slice) -> tuple[Floats, Floats]:
    """Each channel's R0, and what its change is divided by, as columns.

    That divisor is R0, unless R0 cannot be told from zero: then it is the baseline's noise or the
    readings' smallest step, whichever is larger.
    """
    baseline = levels[:, baseline_rows]
    is_ratio = np.array([channel.unit == RATIO for channel in rig.gas_channels])
    r0 = np.where(is_ratio, 1.0, baseline.mean(axis=1, dtype=np.float64))
    divisor = np.where(is_ratio, 1.0, np.maximum(np.abs(r0), baseline.std(axis=1)))
    for channel in np.flatnonzero(~is_ratio & (np.abs(baseline).min(axis=1) == 0)):
        steps = np.diff(np.unique(levels[channel]))
        divisor[channel] = max(divisor[channel], steps.min() if len(steps) else 1.0)
    return r0[:, None].astype(levels.dtype), divisor[:, None].astype(levels.dtype)
