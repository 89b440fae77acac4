"""The simulator's chemistry: which vapours a sample gives off, and which sensor feels which.

The pattern follows the sensors' listed target gases. The numbers are invented.
"""

import re
import zlib

import numpy as np

from enose_drivers.device import Floats

CLEAN_AIR = "Clean air"
SAMPLE_NAMES = ("Basil", "Clove", "Ginger", "Mint", "Fennel", "Sage", "Thyme", "Cumin", "Anise", "Laurel")

# Alcohols, alkanes, hydrogen and CO, amines, aromatics and ketones, halocarbons.
_SENSITIVITY = {
    "TGS800": (1.0, 0.3, 0.9, 0.5, 0.3, 0.05),
    "TGS813": (0.3, 0.9, 0.4, 0.05, 0.1, 0.05),
    "TGS816": (0.3, 1.0, 0.3, 0.05, 0.1, 0.05),
    "TGS821": (0.2, 0.1, 1.2, 0.05, 0.05, 0.05),
    "TGS822": (1.3, 0.3, 0.2, 0.1, 1.1, 0.1),
    "TGS826": (0.5, 0.1, 0.1, 1.6, 0.1, 0.05),
    "TGS830": (0.6, 0.05, 0.1, 0.05, 0.1, 1.1),
    "TGS832": (0.5, 0.05, 0.1, 0.05, 0.1, 1.3),
    "TGS2600": (0.7, 0.2, 1.1, 0.1, 0.2, 0.05),
    "TGS2602": (0.9, 0.05, 0.3, 1.2, 1.6, 0.05),
    "TGS2610": (0.3, 1.1, 0.2, 0.05, 0.05, 0.05),
    "TGS2611": (0.2, 0.8, 0.3, 0.05, 0.05, 0.05),
    "TGS2612": (0.1, 1.0, 0.1, 0.05, 0.05, 0.05),
    "TGS2620": (1.5, 0.4, 0.6, 0.1, 0.5, 0.05),
}
VAPOURS = 6
_SHARED_HEADSPACE = np.array([1.0, 0.5, 0.4, 0.4, 0.7, 0.2])
_GASES = {"et": (0.5, 0.2, 0.1, 0, 0.6, 0), "me": (0, 1.2, 0.05, 0, 0, 0), "co": (0.05, 0, 1.0, 0, 0, 0)}
_DOSES = {"n": 0.0, "l": 0.5, "m": 1.0, "h": 1.6}
# Ethylene with methane or with carbon monoxide, each at none, low, medium or high.
MIXTURES = tuple(f"Et_{a}_{gas}_{b}" for gas in ("Me", "CO") for a in "nLMH" for b in "nLMH" if a + b != "nn")
_CLASS_SPREAD = 0.24
_SPECIMEN_SPREAD = 0.11
_AMOUNT_SPREAD = 0.15


def generator_for(name: str) -> np.random.Generator:
    """The same name always gives the same draws, on any machine."""
    return np.random.default_rng(zlib.crc32(name.strip().casefold().encode()))


def sample_names(count: int) -> list[str]:
    rounds = [divmod(number, len(SAMPLE_NAMES)) for number in range(count)]
    return [SAMPLE_NAMES[index] + (f" {lap + 1}" if lap else "") for lap, index in rounds]


def sensitivity(channel_name: str) -> Floats:
    """Sensors of one type are alike but not equal. An unknown type gets a random pattern."""
    rng = generator_for(channel_name)
    sensor_type = re.search(r"TGS\d+", channel_name.upper())
    typical = _SENSITIVITY.get(sensor_type[0] if sensor_type else "", rng.uniform(0.05, 1.2, VAPOURS))
    return np.asarray(typical) * rng.lognormal(0, 0.05, VAPOURS)


def headspace(sample: str, rng: np.random.Generator) -> Floats:
    """One specimen's vapours. Specimens vary about half as much as classes do, so classes overlap."""
    if sample.strip().casefold() == CLEAN_AIR.casefold():
        return np.zeros(VAPOURS)
    if mixture := re.fullmatch(r"(?i)Et_([nlmh])_(Me|CO)_([nlmh])", sample.strip()):
        parts = (("et", mixture[1]), (mixture[2].casefold(), mixture[3]))
        doses = [np.array(_GASES[gas]) * _DOSES[level.casefold()] * rng.lognormal(0, 0.12) for gas, level in parts]
        return doses[0] + doses[1]
    typical = _SHARED_HEADSPACE * generator_for(sample).lognormal(0, _CLASS_SPREAD, VAPOURS)
    return typical * rng.lognormal(0, _SPECIMEN_SPREAD, VAPOURS) * rng.lognormal(0, _AMOUNT_SPREAD)
