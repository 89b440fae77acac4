"""The description of one instrument."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta

from enose_drivers.toml_files import Settings

MAX_CHANNELS = 1024
Positive = Annotated[float, Meta(gt=0, le=1e12)]
Name = Annotated[str, Meta(min_length=1)]
ChannelRole = Literal["gas", "temperature", "humidity", "other"]

PUMP = "pump"
VALVE = "valve"


class Channel(Settings, frozen=True):
    name: Name
    unit: str = ""
    role: ChannelRole = "gas"
    load_ohm: Positive | None = None


class Output(Settings, frozen=True):
    """Something that the PC switches. `on` and `off` are the words that the window shows."""

    name: Name
    on: str = "on"
    off: str = "off"
    safe: bool = False


class Rig(Settings, frozen=True):
    name: Name
    driver: Name
    channels: Annotated[tuple[Channel, ...], Meta(max_length=MAX_CHANNELS)]
    outputs: tuple[Output, ...] = ()
    rate_hz: Positive | None = None
    supply_v: Positive = 5.0
    injection: Literal["automatic", "manual"] = "automatic"
    options: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)

    def __post_init__(self) -> None:
        require_unique("channel", (channel.name for channel in self.channels))
        require_unique("output", (output.name for output in self.outputs))
        if not self.gas_columns:
            raise ValueError("a rig needs at least one gas channel")

    @property
    def gas_columns(self) -> list[int]:
        return [column for column, channel in enumerate(self.channels) if channel.role == "gas"]

    @property
    def gas_channels(self) -> list[Channel]:
        return [channel for channel in self.channels if channel.role == "gas"]

    @property
    def safe_state(self) -> dict[str, bool]:
        return {output.name: output.safe for output in self.outputs}


def require_unique(noun: str, names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {noun} name '{name}' is used {count} times")
