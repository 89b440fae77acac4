"""A named way from sessions to a prediction."""

from typing import Annotated, Literal

from msgspec import Meta
from msgspec.structs import replace

from enose_drivers.rig import Name, require_unique
from enose_drivers.toml_files import Settings

DEFAULT_RECIPE = AUTO = "auto"
TIME_POINTS, CURVES = "time-points", "curves"
Option = bool | int | float | str
Share = Annotated[float, Meta(gt=0, le=1)]


class Features(Settings, frozen=True):
    """The step that sees one session at a time. No `phases` means all that were recorded.

    With `exposure_s`, only that much of the exposure is read, and nothing after it. `masked` sensors are not read.
    """

    names: Annotated[tuple[str, ...], Meta(min_length=1)] = ("maximum", "integral", "moving-average")
    phases: tuple[str, ...] = ()
    exposure_s: Annotated[float, Meta(gt=0)] | None = None
    masked: tuple[str, ...] = ()
    signal: Literal["response", "level", "reading"] = "response"
    steady_state_s: tuple[float, float] = (45.0, 57.0)
    points: Annotated[int, Meta(ge=2, le=2000)] = 50

    def __post_init__(self) -> None:
        if self.exposure_s and self.phases != ("exposure",):
            raise ValueError('exposure_s needs phases = ["exposure"]')
        require_unique("feature", self.names)
        if not 0 <= self.steady_state_s[0] < self.steady_state_s[1]:
            raise ValueError("steady_state_s must be a start and a later end, in seconds of the exposure")


class Screening(Settings, frozen=True):
    """Keeps the `num` sessions of each class that are most typical by DTW, or else a `share` of them."""

    num: Annotated[int, Meta(ge=1)] | None = None
    share: Share = 0.5
    band: Share = 1.0


class Preprocessing(Settings, frozen=True):
    """With `vote`, each time point is classified by itself, and the points vote."""

    scaling: Literal["standard", "log", "none"] = "standard"
    screening: Screening | None = None
    pairs: bool = False
    vote: bool = False


class Method(Settings, frozen=True):
    """`sweep` lists values of options to try, inside each training fold."""

    name: Name
    options: dict[str, Option] = {}  # noqa: RUF012 (msgspec copies it)
    sweep: dict[str, Annotated[list[Option], Meta(min_length=1, max_length=50)]] = {}  # noqa: RUF012


class Conformal(Settings, frozen=True):
    method: Literal["cross", "aggregated", "inductive", "simple"] = "cross"
    members: Annotated[int, Meta(ge=2, le=100)] = 5
    by_class: bool = False


class Recipe(Settings, frozen=True):
    name: Name
    classifier: Method
    description: str = ""
    features: Features = Features()
    preprocessing: Preprocessing = Preprocessing()
    reduction: Method | None = None
    conformal: Conformal = Conformal()
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0

    def __post_init__(self) -> None:
        if self.preprocessing.vote and self.features.names != (TIME_POINTS,):
            raise ValueError(f"a vote needs {TIME_POINTS} as the only feature")

    @property
    def reads(self) -> Features:
        """What is taken from each session: the features, and the curves that screening compares."""
        if self.preprocessing.screening and TIME_POINTS not in self.features.names:
            return replace(self.features, names=(*self.features.names, TIME_POINTS))
        return self.features

    @property
    def needs_recordings(self) -> bool:
        steps = self.preprocessing
        return steps.vote or steps.pairs or steps.screening is not None
