"""What is known of a session before its first reading."""

import datetime as dt
import uuid

from msgspec.structs import replace

from enose_drivers.device import Device
from enose_gui.protocol import Protocol
from enose_gui.session import Details, SessionInfo


def outline_of(
    device: Device, protocol: Protocol, details: Details, original: SessionInfo | None = None
) -> SessionInfo:
    """`original` is the session that is being replayed, if any."""
    started = dt.datetime.now().astimezone()  # finer than a second, so that quick cycles keep their order
    if original:
        return replace(
            original,
            id=str(uuid.uuid4()),
            origin="replayed",
            started=started,
            day=started.date(),
            details=details,
            history=(),
        )
    if (ambient := device.ambient()) and details.temperature_c is None and details.humidity_pct is None:
        details = replace(details, temperature_c=ambient[0], humidity_pct=ambient[1])
    return SessionInfo(
        origin="simulated" if device.simulated else "measured",
        simulated=device.simulated,
        started=started,
        day=started.date(),
        rig=device.rig,
        protocol=protocol,
        clock=device.clock,
        rate_hz=device.rig.rate_hz,
        details=details,
    )
