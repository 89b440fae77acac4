"""The DTW paper's files: time, temperature, humidity and 8 sensors, with the mixture in a name like Et_H_Me_n."""

import re
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.plain_table import from_table
from enose_gui.formats.table import Table

_SENSORS = ("TGS2600", "TGS2612", "TGS2611", "TGS2610", "TGS2602", "TGS2602", "TGS2620", "TGS2620")
_EXPOSURE_S = (60, 240)


def label_in(path: Path) -> str:
    match = re.search(r"Et_[nLMH]_(Me|CO)_[nLMH]", path.name)
    return match[0] if match else ""


def recognises(path: Path, lines: list[str]) -> bool:
    return bool(label_in(path)) and len(Table(path, lines[:50]).names) == 3 + len(_SENSORS)


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    table = Table(path, lines, decimal=layout.decimal, is_log=True)
    if not table.has_header:
        table.names = ["time", "temperature", "humidity", *(f"S{n}-{kind}" for n, kind in enumerate(_SENSORS, 1))]
    known = {"columns": ("time", "temperature", "humidity", *["gas"] * len(_SENSORS)), "cycles": "none"}
    layout = msgspec.convert(known | msgspec.to_builtins(layout), Layout)
    time = from_table(table, layout)[0].session.time
    if layout.exposure_start is None and time[-1] > _EXPOSURE_S[1]:
        start, end = np.searchsorted(time, _EXPOSURE_S).tolist()
        layout = msgspec.structs.replace(layout, exposure_start=start, exposure_end=end)
    return [replace(found, label=label_in(path)) for found in from_table(table, layout, "Gas mixtures, 8 sensors")]
