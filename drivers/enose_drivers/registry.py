"""Opens the device that a rig names. A new driver is a module with `open_rig`, listed in DRIVERS."""

import importlib

from enose_drivers.device import Device
from enose_drivers.errors import DeviceError
from enose_drivers.rig import FIRMWARE, NI_DAQ, SERIAL, SIMULATOR, Rig

# By name, so that a driver's library loads only when a rig needs it.
DRIVERS = {
    SIMULATOR: "enose_drivers.simulator",
    NI_DAQ: "enose_drivers.ni_daq",
    SERIAL: "enose_drivers.serial_board",
    FIRMWARE: "enose_drivers.firmware_board",
}


def open_device(rig: Rig) -> Device:
    if rig.driver not in DRIVERS:
        raise DeviceError(
            f"The rig '{rig.name}' names the driver '{rig.driver}'. The drivers are: {', '.join(DRIVERS)}."
        )
    return importlib.import_module(DRIVERS[rig.driver]).open_rig(rig)
