"""Stores nested dataclasses of arrays as JSON plus arrays. Unpacking can only build classes marked storable."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T", bound=type)
_STORABLE: dict[str, type] = {}


def storable(kind: T) -> T:
    """The class's name and its fields' names become part of the model format."""
    _STORABLE[kind.__name__] = kind
    return kind


def pack(value: Any, arrays: list[NDArray[Any]]) -> Any:
    if isinstance(value, np.ndarray):
        # Members share much, which is then stored once.
        place = next((place for place, known in enumerate(arrays) if known is value), len(arrays))
        if place == len(arrays):
            arrays.append(value)
        return {"array": place}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple | list):
        return [pack(item, arrays) for item in value]
    if dataclasses.is_dataclass(value):
        fields = {field.name: pack(getattr(value, field.name), arrays) for field in dataclasses.fields(value)}
        return {"class": type(value).__name__, "fields": fields}
    return value


def unpack(packed: Any, array: Callable[[int], NDArray[Any]]) -> Any:
    if isinstance(packed, list):
        return tuple(unpack(item, array) for item in packed)
    if not isinstance(packed, dict):
        return packed
    if "array" in packed:
        return array(packed["array"])
    return _STORABLE[packed["class"]](**{name: unpack(item, array) for name, item in packed["fields"].items()})
