"""What a user says about a recording that the file itself does not."""

from typing import Annotated

from msgspec import Meta

from enose_drivers.rig import Positive
from enose_drivers.roles import ColumnRole, TimeUnit
from enose_drivers.toml_files import Settings

Row = Annotated[int, Meta(ge=0)]


class Layout(Settings, frozen=True):
    columns: tuple[ColumnRole, ...] = ()
    transposed: bool = False
    rate_hz: Positive | None = None
    time_unit: TimeUnit | None = None
    exposure_start: Row | None = None
    exposure_end: Row | None = None
