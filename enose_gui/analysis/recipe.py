"""A named way from sessions to a prediction."""

from typing import Annotated, Literal

from msgspec import Meta

from enose_drivers.rig import Name
from enose_drivers.toml_files import Settings

DEFAULT_RECIPE = "lda"
Option = bool | int | float | str


class Features(Settings, frozen=True):
    """The step that sees one session at a time. No `phases` means all that were recorded."""

    names: Annotated[tuple[str, ...], Meta(min_length=1)] = ("maximum", "integral", "moving-average")
    phases: tuple[str, ...] = ()


class Preprocessing(Settings, frozen=True):
    scaling: Literal["standard", "log", "none"] = "standard"


class Method(Settings, frozen=True):
    name: Name
    options: dict[str, Option] = {}  # noqa: RUF012 (msgspec copies it)


class Conformal(Settings, frozen=True):
    method: Literal["cross", "aggregated"] = "cross"
    members: Annotated[int, Meta(ge=2, le=100)] = 5


class Recipe(Settings, frozen=True):
    name: Name
    classifier: Method
    description: str = ""
    features: Features = Features()
    preprocessing: Preprocessing = Preprocessing()
    conformal: Conformal = Conformal()
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0
