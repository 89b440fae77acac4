"""Finds a rig, protocol or recipe by its built-in name or its path."""

from pathlib import Path
from typing import TypeVar

import enose_resources
from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import Settings, read_toml

T = TypeVar("T", bound=Settings)


def built_in(kind: type[Settings]) -> dict[str, Path]:
    folder = enose_resources.ROOT / f"{kind.__name__.lower()}s"
    return {path.stem: path for path in sorted(folder.glob("*.toml"), key=lambda path: path.stem)}


def load(kind: type[T], choice: T | str | Path) -> T:
    if not isinstance(choice, str | Path):
        return choice
    names = built_in(kind)
    path = names.get(str(choice).casefold(), Path(choice))
    if not path.is_file():
        noun = kind.__name__.lower()
        raise EnoseError(f"'{choice}' is neither a {noun} file nor a built-in {noun}: {', '.join(names)}.")
    return read_toml(path, kind)
