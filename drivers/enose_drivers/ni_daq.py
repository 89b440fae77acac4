"""National Instruments devices through NI-DAQmx, such as the USB-6211."""

import math
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Literal

import msgspec
import nidaqmx
import nidaqmx.system
import numpy as np
from nidaqmx import errors
from nidaqmx.constants import AcquisitionType, LineGrouping, TerminalConfiguration
from nidaqmx.stream_readers import AnalogMultiChannelReader

from enose_drivers.device import READ_INTERVAL_S, TIME_TOLERANCE_S, Block, Device
from enose_drivers.errors import DeviceError
from enose_drivers.rig import Positive, Rig
from enose_drivers.toml_files import Settings

_BLOCK_S = 0.1  # many small reads overflow a USB device
_BUFFER_S = 60
_READ_TIMEOUT_S = 1.0
_SCAN_SHARE = 0.8  # of a sample period that reading all channels may take
_OVERRUN = (-200279, -200361)
_TIMEOUT = (-200284, -200474)
_GONE = (-88709, -88705, -88708, -88710, -200045, -201003, -50405, -200220)
_RESERVED = -50103
NO_DRIVER = "The NI-DAQmx driver is not installed. Install it from ni.com (it runs on Windows), then try again."


class Options(Settings, frozen=True):
    """With no `device`, the only one that is plugged in. With no `convert_rate_hz`, nearly the slowest that fits."""

    device: str = ""
    # NI's own default would subtract ai8-15 from ai0-7.
    terminal: Literal["RSE", "NRSE", "DIFF"] = "RSE"
    convert_rate_hz: Positive | None = None


@dataclass(frozen=True)
class Capabilities:
    name: str
    product: str
    serial_number: int
    simulated: bool
    inputs: list[str]
    lines: list[str]
    ranges_v: list[float]
    most_samples_a_second: float


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except (errors.DaqNotFoundError, errors.DaqNotSupportedError) as error:
        raise DeviceError(NO_DRIVER) from error
    except errors.DaqError as error:
        code = int(error.error_code)
        if code == _RESERVED:
            cause = "is in use by another program, such as a test panel of NI MAX. Close that"
        elif code in _GONE:
            cause = "is unplugged or has failed. Plug it in again"
        else:
            cause = f"reported: {str(error).strip().splitlines()[0].rstrip('.')}"
        raise DeviceError(f"The NI device {cause} (error {code}).") from error
    except errors.Error as error:
        raise DeviceError(f"NI-DAQmx failed: {error}") from error


def find_devices() -> list[Capabilities]:
    with _plain_errors():
        return [_capabilities(device) for device in nidaqmx.system.System.local().devices]


def _capabilities(device: Any) -> Capabilities:
    inputs = [name.partition("/")[2] for name in device.ai_physical_chans.channel_names]
    return Capabilities(
        device.name,
        device.product_type,
        device.serial_num,
        device.is_simulated,
        inputs,
        [name.partition("/")[2] for name in device.do_lines.channel_names],
        sorted(limit for limit in device.ai_voltage_rngs if limit > 0) if inputs else [],
        device.ai_max_multi_chan_rate if inputs else 0.0,
    )


def open_rig(rig: Rig) -> "NiDaq":
    options = rig.options_as(Options)
    found = [device for device in find_devices() if device.inputs]
    matching = [device for device in found if options.device.casefold() in ("", device.name.casefold())]
    if len(matching) != 1:
        names = ", ".join(f"{device.name} ({device.product})" for device in found)
        wanted = f"The NI device {options.device} was not found" if options.device else "Name the rig's NI device"
        raise DeviceError(f"{wanted}. Plugged in: {names}." if found else "No NI device was found. Plug it in.")
    return NiDaq(rig, options, matching[0])


class NiDaq(Device):
    def __init__(self, rig: Rig, options: Options, device: Capabilities) -> None:
        rate_hz, inputs = _checked(rig, device)
        convert_rate_hz = options.convert_rate_hz or min(
            len(inputs) * rate_hz / _SCAN_SHARE, device.most_samples_a_second
        )
        # The session keeps the settings that were really used.
        used = {"device": device.name, "terminal": options.terminal, "convert_rate_hz": convert_rate_hz}
        super().__init__(msgspec.structs.replace(rig, options=used))
        self.simulated = device.simulated
        self._wired = [output for output in rig.outputs if output.line]
        self._tasks: list[Any] = []
        self._rows, self._offset_s = 0, 0.0
        limit_v = next((limit for limit in device.ranges_v if limit >= rig.supply_v), device.ranges_v[-1])
        try:
            with _plain_errors():
                # Inputs first: if another program holds the device, its outputs must not be touched.
                self._inputs = self._new_task()
                for name in inputs:
                    self._inputs.ai_channels.add_ai_voltage_chan(
                        f"{device.name}/{name}",
                        terminal_config=TerminalConfiguration[options.terminal],
                        min_val=-limit_v,
                        max_val=limit_v,
                    )
                timing = self._inputs.timing
                timing.cfg_samp_clk_timing(
                    rate_hz, sample_mode=AcquisitionType.CONTINUOUS, samps_per_chan=math.ceil(_BUFFER_S * rate_hz)
                )
                if len(inputs) > 1:
                    timing.ai_conv_rate = convert_rate_hz
                self._rate_hz = timing.samp_clk_rate  # the nearest that the device's timebase gives
                self._reader = AnalogMultiChannelReader(self._inputs.in_stream)
                self._inputs.start()
                self._last_good = (time.perf_counter(), 0.0)
                self._outputs = self._new_task()
                for output in self._wired:
                    self._outputs.do_channels.add_do_chan(
                        f"{device.name}/{output.line}", line_grouping=LineGrouping.CHAN_PER_LINE
                    )
        except BaseException:
            self.close()
            raise

    def read(self, until_s: float) -> Block:
        with _plain_errors():
            try:
                return self._read(until_s)
            except errors.DaqError as error:
                if error.error_code in _OVERRUN:
                    self._restart()
                elif error.error_code in _TIMEOUT:
                    # What a timed-out read took cannot be trusted, so it becomes a gap.
                    self._rows += getattr(error, "samps_per_chan_read", 0)
                else:
                    raise
        return self._nothing()

    def set_outputs(self, states: Mapping[str, bool]) -> None:
        if self._wired:
            levels = [states[output.name] != output.active_low for output in self._wired]
            with _plain_errors():
                self._outputs.write(levels if len(levels) > 1 else levels[0])

    def now_s(self) -> float:
        with _plain_errors():
            return max(self.delivered_s, self._time_of(self._inputs.in_stream.total_samp_per_chan_acquired))

    def close(self) -> None:
        while self._tasks:
            with suppress(errors.Error):
                self._tasks.pop().close()

    def _new_task(self) -> Any:
        self._tasks.append(nidaqmx.Task())
        return self._tasks[-1]

    def _time_of(self, row: Any) -> Any:
        return self._offset_s + row / self._rate_hz

    def _read(self, until_s: float) -> Block:
        waiting = self._inputs.in_stream.avail_samp_per_chan
        left = min(until_s - TIME_TOLERANCE_S - self._time_of(self._rows), _BUFFER_S) * self._rate_hz
        count = min(max(waiting, int(_BLOCK_S * self._rate_hz)), max(1, math.ceil(left)))
        if count == 0:
            time.sleep(READ_INTERVAL_S)
            return self._nothing()
        values = np.empty((len(self.rig.channels), count))
        self._reader.read_many_sample(values, count, timeout=_READ_TIMEOUT_S)
        time_s = self._time_of(np.arange(self._rows, self._rows + count))
        self._rows += count
        self.delivered_s = self._time_of(self._rows)
        self._last_good = (time.perf_counter(), self._time_of(self._rows + max(0, waiting - count)))
        return Block(time_s, np.ascontiguousarray(values.T), self.delivered_s)

    def _restart(self) -> None:
        """After an overrun the device's count is lost, so the PC's clock measures the gap."""
        self._inputs.stop()
        self._inputs.start()
        wall, device_s = self._last_good
        self._offset_s = max(device_s + time.perf_counter() - wall, self.delivered_s + self.period_s)
        self._rows = 0
        self.warnings.append(
            f"The PC fell behind the NI device, and about {self._offset_s - self.delivered_s:.2g} s of readings "
            "were lost. The cycle goes on, and the gap is marked in the session."
        )


def _checked(rig: Rig, device: Capabilities) -> tuple[float, list[str]]:
    subject = f"{device.name} ({device.product})"
    inputs = [channel.input.casefold() or f"ai{index}" for index, channel in enumerate(rig.channels)]
    if missing := [name for name in inputs if name not in device.inputs]:
        raise DeviceError(f"{subject} has no input {missing[0]}. It has {device.inputs[0]} to {device.inputs[-1]}.")
    if wrong := [o.line for o in rig.outputs if o.line and o.line.casefold() not in device.lines]:
        raise DeviceError(f"{subject} cannot drive {wrong[0]}. Its output lines are: {', '.join(device.lines)}.")
    if rig.rate_hz is None or rig.rate_hz * len(inputs) > device.most_samples_a_second:
        raise DeviceError(
            f"With {len(inputs)} channels, {subject} needs a rate_hz "
            f"of at most {device.most_samples_a_second / len(inputs):g}."
        )
    return rig.rate_hz, inputs
