"""What passes between the instrument's process and the program that started it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from enose_drivers.device import Floats
from enose_drivers.replay import Tape
from enose_drivers.rig import Rig
from enose_gui.acquisition.runner import Progress
from enose_gui.protocol import Protocol
from enose_gui.session import Details, SessionInfo


@dataclass(frozen=True)
class Source:
    """Where readings come from: the rig's own device, or the tape of the session `original`."""

    rig: Rig
    tape: Tape | None = None
    original: SessionInfo | None = None


@dataclass(frozen=True)
class Start:
    study: Path
    protocol: Protocol
    details: Details
    repeats: int = 1
    sample: str = ""  # what a simulator smells
    holds_simulated: bool | None = None  # of the study: NI's driver can simulate a device too


@dataclass(frozen=True)
class Connect:
    """Open the device, set the safe state and send readings. Start does this by itself."""


@dataclass(frozen=True)
class Purge:
    protocol: Protocol


@dataclass(frozen=True)
class Stop:
    reason: str = "stopped by the operator"


@dataclass(frozen=True)
class Inject:
    pass


@dataclass(frozen=True)
class Extend:
    seconds: float


@dataclass(frozen=True)
class Note:
    text: str
    elapsed_s: float | None = None


@dataclass(frozen=True)
class Relabel:
    label: str


@dataclass(frozen=True)
class Switch:
    output: str
    state: bool


@dataclass(frozen=True)
class SetSpeed:
    speed: float


@dataclass(frozen=True)
class SaveElsewhere:
    study: Path


@dataclass(frozen=True)
class Leave:
    """The program is going. With `finish`, a cycle runs to its end even if its exposure has not begun."""

    finish: bool = False


Command = Connect | Start | Purge | Stop | Inject | Extend | Note | Relabel | Switch | SetSpeed | SaveElsewhere | Leave


@dataclass(frozen=True)
class Status:
    connected: bool = False
    outputs: dict[str, bool] = field(default_factory=dict)
    cycle: Progress | None = None
    purging: bool = False
    session_id: str = ""
    repeat: int = 1
    repeats: int = 1
    rejected_lines: int = 0
    ambient: tuple[float | None, ...] = ()


@dataclass(frozen=True)
class Readings:
    """For display only. `time_s` starts again from 0 whenever `trace` changes, as at each cycle's start."""

    trace: int
    time_s: Floats
    values: Floats


@dataclass(frozen=True)
class Finished:
    """A cycle is over. `path` is None if it had recorded nothing, or if `unsaved` says why not."""

    path: Path | None
    interruption: str = ""
    unsaved: str = ""
    exposed: bool = False
    more_to_come: bool = False
    began: bool = True


@dataclass(frozen=True)
class Fault:
    """After a `device` fault the rig is disconnected. After a `warning`, the cycle goes on."""

    message: str
    kind: Literal["device", "outputs", "warning"] = "device"


@dataclass(frozen=True)
class Gone:
    """The instrument's process has ended."""


Report = Status | Readings | Finished | Fault | Gone
