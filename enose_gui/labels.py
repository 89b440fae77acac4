"""Keeps "Mint" and "mint " from becoming two classes."""

import re
import unicodedata
from collections.abc import Iterable


def tidy(text: str) -> str:
    return " ".join(re.sub("[\0-\x1f\u200b\ufeff]", " ", unicodedata.normalize("NFC", text)).split())


def normal_name(name: str) -> str:
    """A column's name, without the case and spacing that people vary."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


class Spellings:
    """Gives each name the spelling that it was first seen in."""

    def __init__(self, in_use: Iterable[str] = ()) -> None:
        self._known: dict[str, str] = {}
        for name in in_use:
            self(name)

    def __call__(self, name: str) -> str:
        name = tidy(name)
        return self._known.setdefault(name.casefold(), name)
