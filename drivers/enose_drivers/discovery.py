"""Finds devices, and drafts a rig for each from what it says of itself."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from enose_drivers.errors import DeviceError
from enose_drivers.firmware_board import FULL_SCALE_COUNTS, OUTPUT_PINS
from enose_drivers.listening import Heard, listen
from enose_drivers.rig import FIRMWARE, NI_DAQ, PUMP, SERIAL, VALVE, Channel, ChannelRole, Output, Rig
from enose_drivers.roles import SECONDS, TimeUnit, role_by_name, time_unit_in
from enose_drivers.serial_port import LinePort, PortOptions, list_ports
from enose_drivers.toml_files import validated

if TYPE_CHECKING:
    from enose_drivers.ni_daq import Capabilities

_OTHER_BAUDS = (9600, 57_600)


@dataclass(frozen=True)
class Draft:
    rig: Rig
    lines: tuple[str, ...] = ()  # what a serial board printed


@dataclass(frozen=True)
class Found:
    description: str
    draft: Callable[[], Draft]


def find_all() -> tuple[list[Found], str]:
    """The devices, and why no NI device could be looked for, if so."""
    from enose_drivers import ni_daq

    found = [Found(f"{info.port}: {info.description}", partial(draft_serial, info.port)) for info in list_ports()]
    try:
        devices = [device for device in ni_daq.find_devices() if device.inputs]
    except DeviceError as error:
        return found, str(error)
    return [Found(_describe_ni(device), partial(_draft_ni, device)) for device in devices] + found, ""


def _describe_ni(device: "Capabilities") -> str:
    return (
        f"{device.name}: NI {device.product}{' (simulated)' * device.simulated}, {len(device.inputs)} inputs to "
        f"±{device.ranges_v[-1]:g} V, {len(device.lines)} output lines, {device.most_samples_a_second:g} S/s"
    )


def _outputs(*lines: str) -> tuple[Output, ...]:
    pump, valve = (*lines, "", "")[:2]
    return Output(PUMP, line=pump), Output(VALVE, "sample", "air", line=valve)


def _draft_ni(device: "Capabilities") -> Draft:
    channels = tuple(Channel(f"S{place}", "V", input=name) for place, name in enumerate(device.inputs, 1))
    return Draft(
        Rig(f"NI {device.product}", NI_DAQ, channels, _outputs(*device.lines), 100.0, options={"device": device.name})
    )


def draft_serial(address: str) -> Draft:
    """`address` is PORT or PORT@BAUD. Without a baud rate, the usual ones are tried."""
    name, _, baud = address.partition("@")
    given = {"port": name, **({"baud": int(baud) if baud.isdigit() else baud} if baud else {})}
    port = LinePort(validated(given, PortOptions, f"The address '{address}'"))
    try:
        heard = listen(port, () if baud else _OTHER_BAUDS)
        options: dict[str, Any] = {"port": name, "baud": port.baud}
    finally:
        port.close()
    if number := next((info.serial_number for info in list_ports() if info.port == name), ""):
        options["serial_number"] = number
    rig = _firmware_rig(heard, options) if heard.hello else _line_rig(heard, options)
    return Draft(rig, tuple(port.recent))


def _firmware_rig(heard: Heard, options: dict[str, Any]) -> Rig:
    inputs = [f"A{number}" for number in range(int(heard.hello[1]))]
    channels = tuple(Channel(name, "counts", input=name, volts_per_unit=5 / FULL_SCALE_COUNTS) for name in inputs)
    return Rig("Arduino", FIRMWARE, channels, _outputs(*OUTPUT_PINS), 10.0, options=options)


def _line_rig(heard: Heard, options: dict[str, Any]) -> Rig:
    assert heard.frames is not None and heard.arrivals is not None
    channels: list[Channel] = []
    for field, name, unit, values in zip(heard.fields, heard.names, heard.units, heard.frames.T, strict=True):
        role, steps = role_by_name(name), np.diff(values)
        rising = bool((steps > 0).all())
        if (role == "time" or name.casefold() in ("t", "ts", "1")) and rising and "time_field" not in options:
            ticks_unit = time_unit_in(f"{name} {unit}") or _unit_by_pace(values, heard.arrivals)
            # A clock that ticks hardly faster than the samples come is worse than the PC's.
            if ticks_unit and (steps.min() >= 5 or not (steps == steps.round()).all()):
                options |= {"time_field": field, "time_unit": ticks_unit}
                continue
        if role is None and name.casefold() in ("t", "ts"):
            role = "time" if rising else "temperature"
        if role is None and unit in ("°C", "°F", "C"):
            role = "temperature"
        if role is None and field == heard.fields[0] and len(steps) > 2 and (steps == 1).all():
            role = "index"
        # A sensor that warms up may rise too, so this is kept as a channel, but never trusted as the clock.
        if role is None and name.isdigit() and _is_like_a_clock(values, heard.arrivals):
            role = "time"
        kept: ChannelRole = role if role == "temperature" or role == "humidity" else "other" if role else "gas"
        unnamed = f"S{sum(channel.role == 'gas' for channel in channels) + 1}" if kept == "gas" else f"field {field}"
        channels.append(Channel(unnamed if name.isdigit() else name, unit, kept, input=field))
    if not channels:
        raise DeviceError(f"The board on {options['port']} sends only a time.")
    return Rig("Serial board", SERIAL, tuple(channels), _outputs(), options=options)


def _is_like_a_clock(values: Any, arrivals: Any) -> bool:
    steps = np.diff(values)
    is_even = len(steps) > 1 and steps.min() > 0 and np.ptp(steps) <= 0.25 * steps.mean()
    return is_even and bool(_paced_units(values, arrivals))


def _unit_by_pace(stamps: Any, arrivals: Any) -> TimeUnit | None:
    """Seconds are trusted only as Unix time."""
    return next((unit for unit in _paced_units(stamps, arrivals) if unit != "s" or stamps[0] > 1e9), None)


def _paced_units(stamps: Any, arrivals: Any) -> list[TimeUnit]:
    """Those in which the field keeps pace with the PC's clock."""
    units: list[TimeUnit] = ["s", "ms", "us"]
    return [unit for unit in units if 0.7 < np.ptp(stamps) * SECONDS[unit] / max(np.ptp(arrivals), 1e-9) < 1.4]
