"""Keeps the PC from sleeping during a cycle."""

from contextlib import AbstractContextManager, nullcontext

from enose_drivers.device import Device


def keeping_awake(device: Device) -> AbstractContextManager[object]:
    """Where the system offers no way, as on a server, it does nothing."""
    if not device.can_hang:  # a simulator or a replay loses nothing to sleep
        return nullcontext()
    from wakepy import keep

    return keep.running(on_fail="pass")
