"""The description of one instrument."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, TypeVar

from msgspec import Meta

from enose_drivers.toml_files import Settings, validated

MAX_CHANNELS = 1024
T = TypeVar("T", bound=Settings)
Positive = Annotated[float, Meta(gt=0, le=1e12)]
Name = Annotated[str, Meta(min_length=1)]
ChannelRole = Literal["gas", "temperature", "humidity", "other"]

PUMP = "pump"
VALVE = "valve"
SIMULATOR, NI_DAQ, SERIAL, FIRMWARE = "simulator", "nidaqmx", "serial", "firmware"


class Channel(Settings, frozen=True):
    """`input` is the device's name for it. `volts_per_unit` turns readings such as counts into volts."""

    name: Name
    unit: str = ""
    role: ChannelRole = "gas"
    load_ohm: Positive | None = None
    input: str = ""
    volts_per_unit: Positive | None = None


class Output(Settings, frozen=True):
    """A pump or valve. `on` and `off` are the words that the window shows.

    With neither a `line` nor commands, the operator is prompted to switch it.
    """

    name: Name
    on: str = "on"
    off: str = "off"
    safe: bool = False
    line: str = ""
    active_low: bool = False
    on_command: str = ""
    off_command: str = ""

    def __post_init__(self) -> None:
        if bool(self.on_command) != bool(self.off_command):
            raise ValueError(f"the output '{self.name}' needs both an on_command and an off_command")


class SecondSource(Settings, frozen=True):
    """Another device, for temperature and humidity."""

    driver: Name
    channels: Annotated[tuple[Channel, ...], Meta(min_length=1, max_length=MAX_CHANNELS)]
    rate_hz: Positive | None = None
    options: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)


class Rig(Settings, frozen=True):
    name: Name
    driver: Name
    channels: Annotated[tuple[Channel, ...], Meta(min_length=1, max_length=MAX_CHANNELS)]
    outputs: tuple[Output, ...] = ()
    rate_hz: Positive | None = None
    supply_v: Positive = 5.0
    injection: Literal["automatic", "manual"] = "automatic"
    options: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)
    ambient: SecondSource | None = None

    def __post_init__(self) -> None:
        require_unique("channel", (channel.name for channel in self.channels))
        require_unique("output", (output.name for output in self.outputs))
        require_unique("input", (channel.input.casefold() for channel in self.channels if channel.input))
        require_unique("line", (output.line.casefold() for output in self.outputs if output.line))

    @property
    def gas_columns(self) -> list[int]:
        return [column for column, channel in enumerate(self.channels) if channel.role == "gas"]

    @property
    def gas_channels(self) -> list[Channel]:
        return [channel for channel in self.channels if channel.role == "gas"]

    def options_as(self, kind: type[T]) -> T:
        return validated(self.options, kind, f"The [options] table of the rig '{self.name}'")

    @property
    def safe_state(self) -> dict[str, bool]:
        return {output.name: output.safe for output in self.outputs}

    @property
    def switched_by_hand(self) -> list[Output]:
        return [] if self.driver == SIMULATOR else [o for o in self.outputs if not (o.line or o.on_command)]


def require_unique(noun: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {noun} name '{name}' is used {count} times")
