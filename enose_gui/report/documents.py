"""Self-contained HTML pages that print well."""

import base64
from dataclasses import dataclass
from typing import Any

import jinja2

import enose_resources
from enose_gui import __version__
from enose_gui.report.tables import TextTable
from enose_gui.session import now


@dataclass(frozen=True)
class Picture:
    svg: bytes
    caption: str

    @property
    def address(self) -> str:
        return f"data:image/svg+xml;base64,{base64.b64encode(self.svg).decode()}"


@dataclass(frozen=True)
class Section:
    title: str = ""
    paragraphs: tuple[str, ...] = ()
    pictures: tuple[Picture, ...] = ()
    tables: tuple[TextTable, ...] = ()
    listing: str = ""


def page(title: str, sections: list[Section], simulated: bool, **more: Any) -> bytes:
    """`headline` and `alarm` stand above the sections. All text is escaped."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(enose_resources.ROOT / "templates"), autoescape=True
    )
    stamp = f"E-nose {__version__}, {now():%Y-%m-%d %H:%M}"
    return (
        environment.get_template("page.html")
        .render(title=title, sections=sections, simulated=simulated, stamp=stamp, **more)
        .encode()
    )
