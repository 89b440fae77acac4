"""A feature table as plain data."""

from dataclasses import dataclass

from enose_drivers.device import Floats


@dataclass(frozen=True)
class FeatureTable:
    """`values` is rows x features. The keys of `metadata` are in the form that `normal_name` gives."""

    names: tuple[str, ...]
    values: Floats
    metadata: dict[str, list[str]]
