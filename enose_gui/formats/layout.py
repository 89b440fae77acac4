"""What a user says about a recording that the file itself does not."""

from typing import Annotated, Literal

from msgspec import Meta

from enose_drivers.rig import Positive
from enose_drivers.roles import ColumnRole, TimeUnit
from enose_drivers.toml_files import Settings

Row = Annotated[int, Meta(ge=0)]
LabelSource = Literal["auto", "folder", "name", "column", "worksheet", "none"]


class Layout(Settings, frozen=True):
    """`cycles` is where one log holds several: "auto", "none", at each new "label", or every so many rows.

    `headings` are those of the file that the layout was made for. It is reused only on files that have the same.
    """

    columns: tuple[ColumnRole, ...] = ()
    transposed: bool = False
    rate_hz: Positive | None = None
    time_unit: TimeUnit | None = None
    unit: str = ""
    decimal: Literal[".", ","] | None = None
    exposure_start: Row | None = None
    exposure_end: Row | None = None
    cycles: Literal["auto", "none", "label"] | Annotated[int, Meta(ge=2)] = "auto"
    label_from: LabelSource = "auto"
    headings: tuple[str, ...] = ()
