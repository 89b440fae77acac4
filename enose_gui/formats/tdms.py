"""NI's TDMS files, as LabVIEW and DAQExpress log them. Each group of channels is one table."""

import datetime as dt
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.plain_table import from_table
from enose_gui.formats.table import NumberTable
from enose_gui.formats.text import check_size


def read(path: Path, layout: Layout) -> list[Found]:
    from nptdms import TdmsFile

    check_size(path)
    try:
        groups = TdmsFile.read(path).groups()
    except Exception as error:  # the library raises whatever a damaged file leads to
        raise EnoseError(f"{path.name} is not a readable TDMS file: {error}.") from error
    tables = {
        group.name: own
        for group in groups
        if (own := [c for c in group.channels() if len(c) > 1 and c.dtype.kind in "fiuM"])
    }
    if not tables:
        raise EnoseError(f"{path.name} holds no channels of numbers.")
    return [each for name, own in tables.items() for each in _read_group(path, layout, name * (len(tables) > 1), own)]


def _read_group(path: Path, layout: Layout, name: str, channels: list[Any]) -> list[Found]:
    if (
        len(
            {
                (len(channel), channel.properties.get("wf_increment"))
                for channel in channels
                if channel.dtype.kind != "M"
            }
        )
        > 1
    ):
        raise EnoseError(f"{path.name}: the channels of one group differ in length or rate.")
    columns = [
        (c[:] - np.datetime64(0, "s")) / np.timedelta64(1, "s") if c.dtype.kind == "M" else c[:] for c in channels
    ]
    units = [str(channel.properties.get("unit_string", "")).replace("Volts", "V") for channel in channels]
    table = NumberTable(
        path, np.column_stack(columns).astype(np.float64), [channel.name for channel in channels], units
    )
    waveform = channels[0].properties
    if waveform.get("wf_increment") and not layout.rate_hz:
        layout = msgspec.structs.replace(layout, rate_hz=1 / float(waveform["wf_increment"]))
    stamp = waveform.get("wf_start_time")
    started = (
        stamp.astype("datetime64[s]").item().replace(tzinfo=dt.UTC).astimezone()
        if stamp is not None and stamp > np.datetime64("1971")
        else None
    )
    found = []
    for each in from_table(table, layout, "NI TDMS"):
        info = each.session.info
        began = info.started or started
        info = msgspec.structs.replace(
            info,
            source_part=f"{name}, {info.source_part}".strip(", "),
            started=began,
            day=began.date() if began else None,
        )
        found.append(replace(each, session=replace(each.session, info=info), worksheet=name))
    return found
