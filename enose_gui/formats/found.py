"""What a reader gives."""

from dataclasses import dataclass

from enose_drivers.roles import ColumnRole
from enose_gui.session import Session


@dataclass(frozen=True)
class Found:
    """One recording of a file. `label` is what the file itself says.

    Only a plain table has `headings`, `roles` and a `first_row`.
    """

    session: Session
    label: str = ""
    worksheet: str = ""
    headings: tuple[str, ...] = ()
    roles: tuple[ColumnRole, ...] = ()
    first_row: tuple[str, ...] = ()
