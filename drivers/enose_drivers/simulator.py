"""Metal-oxide sensors in a chamber with a pump and a three-way valve.

Gas reaches the chamber and then the sensors by first-order lags, solved in closed form, so the
curves do not depend on the speed. Rs = R0 x (1 + load)^-beta.
"""

import math
from collections.abc import Mapping

import numpy as np

from enose_drivers import odours
from enose_drivers.device import TIME_TOLERANCE_S, Block, Floats, PacedDevice
from enose_drivers.errors import DeviceError
from enose_drivers.rig import PUMP, VALVE, Rig
from enose_drivers.toml_files import Settings

_STEP_V = 10.5 / 2**16  # a 16-bit converter on its 5 V range
_NOISE_V = 0.0006
_DEFAULT_LOAD_OHM = 10_000.0
_STICKY_SHARE = 0.06  # of the load clings to the walls and leaves slowly: the carry-over
_STICKY_TIME_S = 260.0
# (pump on, valve at sample) -> the chamber's time constant and the share of the headspace that it tends to.
_CHAMBER = {
    (False, True): (7.0, 1.0),
    (True, True): (3.0, 0.6),
    (True, False): (12.0, 0.0),
    (False, False): (1800.0, 0.0),
}


class Options(Settings, frozen=True):
    seed: int | None = None


def open_rig(rig: Rig) -> "Simulator":
    return Simulator(rig, rig.options_as(Options).seed)


class Simulator(PacedDevice):
    """`day` counts from today, so -3 has the weather and the sensor age of three days ago."""

    simulated = True

    def __init__(self, rig: Rig, seed: int | None = None, day: int = 0) -> None:
        super().__init__(rig)
        if rig.rate_hz is None or any(channel.unit != "V" for channel in rig.gas_channels):
            raise DeviceError('A simulator rig needs a rate_hz, and gas channels with unit = "V".')
        self._rate_hz = rig.rate_hz
        streams = np.random.default_rng(None if seed is None else [seed, day % 2**32]).spawn(3)
        weather, self._specimens, self._noise = streams
        names = [channel.name for channel in rig.channels]
        traits = np.array([odours.generator_for(f"traits {name}").uniform(size=6) for name in names]).T
        self._sensitivity = np.array([odours.sensitivity(name) for name in names])
        kinds = np.array([odours.generator_for(name.rpartition("-")[2]).uniform() for name in names])
        self._beta = 0.45 + 0.22 * kinds + 0.03 * traits[0]  # sensors of one type are much alike
        self._rise_s = 13 + 12 * traits[1]
        self._recovery_s = 20 + 20 * traits[2]
        self._humidity_effect = 0.004 + 0.004 * traits[3]
        age = np.tanh(day / 90) * (traits[4] - 0.3)
        self._air_ohm = (15e3 + 45e3 * traits[5]) * np.exp(0.4 * age + weather.normal(0, 0.015, len(names)))
        self._gain = np.exp(-0.25 * age + weather.normal(0, 0.012, len(names)))
        self._load_ohm = np.array([channel.load_ohm or _DEFAULT_LOAD_OHM for channel in rig.channels])
        self._day_climate = (weather.normal(23, 1.0), weather.normal(60, 4.0))
        self._climate = self._day_climate
        self._sample_load = self._chamber = self._surface = self._sticky = np.zeros(len(names))
        self._outputs = (False, False)
        self._rows = 0

    def begin_cycle(self, sample: str) -> None:
        vapours = odours.headspace(sample, self._specimens)
        self._sample_load = self._gain * (self._sensitivity @ vapours)
        temperature_c, humidity_pct = self._day_climate + self._specimens.normal(0, (0.2, 1.0))
        self._climate = (float(temperature_c), float(humidity_pct))

    def ambient(self) -> tuple[float, float]:
        return round(self._climate[0], 1), round(self._climate[1], 1)

    def set_outputs(self, states: Mapping[str, bool]) -> None:
        self._outputs = (states.get(PUMP, False), states.get(VALVE, False))

    def read(self, until_s: float) -> Block:
        stop = math.ceil((self._wait_for_block(until_s) - TIME_TOLERANCE_S) * self._rate_hz)
        if stop <= self._rows:
            return self._nothing()
        time_s = np.arange(self._rows, stop) / self._rate_hz
        values = self._readings(self._advance(stop - self._rows))
        self._rows, self.delivered_s = stop, stop / self._rate_hz
        return Block(time_s, values, self.delivered_s)

    def _advance(self, rows: int) -> Floats:
        """Move the gas on by `rows` samples, and give the load on each sensor at each."""
        elapsed_s = (np.arange(1, rows + 1) / self._rate_hz)[:, None]
        chamber_s, share = _CHAMBER[self._outputs]
        sensor_s = self._rise_s if share else self._recovery_s
        target = share * self._sample_load
        chamber_decay = np.exp(-elapsed_s / chamber_s)
        follows_chamber = (self._chamber - target) * chamber_s / (chamber_s - sensor_s)
        surface = target + follows_chamber * chamber_decay
        surface += (self._surface - target - follows_chamber) * np.exp(-elapsed_s / sensor_s)
        sticky = target + (self._sticky - target) * np.exp(-elapsed_s / max(_STICKY_TIME_S, chamber_s))
        self._chamber = target + (self._chamber - target) * chamber_decay[-1]
        self._surface, self._sticky = surface[-1], sticky[-1]
        return (1 - _STICKY_SHARE) * surface + _STICKY_SHARE * sticky

    def _readings(self, load: Floats) -> Floats:
        temperature_c, humidity_pct = self._climate
        damp = self._humidity_effect * (humidity_pct - 60)
        air_ratio = self._air_ohm * np.exp(-damp - 0.01 * (temperature_c - 23)) / self._load_ohm
        power = (-self._beta * (1 - 0.3 * damp)).astype(np.float32)
        sensor_over_load = air_ratio.astype(np.float32) * np.exp(power * np.log1p(load.astype(np.float32)))
        volts = self.rig.supply_v / (1 + sensor_over_load)
        volts += _NOISE_V * self._noise.standard_normal(volts.shape, dtype=np.float32)
        values = np.round(volts / _STEP_V) * _STEP_V
        for column, channel in enumerate(self.rig.channels):
            if channel.role in ("temperature", "humidity"):
                values[:, column] = temperature_c if channel.role == "temperature" else humidity_pct
        return values
