"""Rigs, protocols and recipes are TOML files, each checked against a typed structure."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from enose_drivers.errors import EnoseError

FORMAT_VERSION = 1
T = TypeVar("T", bound=msgspec.Struct)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Refuses unknown keys, so that a misspelt one is never silently ignored."""


def read_toml(path: Path, kind: type[T]) -> T:
    noun = kind.__name__.lower()
    try:
        fields = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise EnoseError(f"Cannot read the {noun} {path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise EnoseError(f"The {noun} {path} is not UTF-8 text. Save it again as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise EnoseError(f"The {noun} {path} is not valid TOML: {error}.") from error
    if str(fields.pop("format_version", FORMAT_VERSION)) != str(FORMAT_VERSION):
        raise EnoseError(f"The {noun} {path} has a format_version that needs a newer release of E-nose.")
    return validated(fields, kind, f"The {noun} {path}")


def validated(fields: Any, kind: type[T], subject: str) -> T:
    try:
        return msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise EnoseError(f"{subject} is not valid: {str(error).replace('`$.', '`')}.") from error


def to_toml(settings: msgspec.Struct) -> bytes:
    return msgspec.toml.encode({"format_version": FORMAT_VERSION, **msgspec.to_builtins(settings)})
