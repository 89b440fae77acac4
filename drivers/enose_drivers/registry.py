"""Opens the device that a rig names. A new driver is one more entry in DRIVERS."""

from collections.abc import Callable

from enose_drivers.device import Device
from enose_drivers.errors import DeviceError
from enose_drivers.rig import Rig
from enose_drivers.simulator import Simulator
from enose_drivers.toml_files import Settings, validated

SIMULATOR = "simulator"


class _SimulatorOptions(Settings, frozen=True):
    seed: int | None = None


def _open_simulator(rig: Rig) -> Device:
    return Simulator(rig, validated(rig.options, _SimulatorOptions, "The rig's [options] table").seed)


DRIVERS: dict[str, Callable[[Rig], Device]] = {SIMULATOR: _open_simulator}


def open_device(rig: Rig) -> Device:
    if rig.driver not in DRIVERS:
        raise DeviceError(
            f"The rig '{rig.name}' names the driver '{rig.driver}'. The drivers are: {', '.join(DRIVERS)}."
        )
    return DRIVERS[rig.driver](rig)
