"""What a column or field is, going by its name."""

import re
from functools import lru_cache
from typing import Literal

ColumnRole = Literal["gas", "time", "index", "temperature", "humidity", "label", "phase", "cycle", "other"]
TimeUnit = Literal["s", "ms", "us", "min", "h"]

SECONDS: dict[TimeUnit, float] = {"s": 1, "ms": 1e-3, "us": 1e-6, "min": 60, "h": 3600}
_UNIT_WORDS: dict[TimeUnit, str] = {
    "ms": "ms|msec|millis|milliseconds?",
    "us": "us|µs|μs|micros|microseconds?",
    "min": "min|mins|minutes?",
    "h": "hr|hours?",
    "s": "s|secs?|seconds?",
}
_UNITS = "|".join(_UNIT_WORDS.values())
_ROLE_OF_NAME: dict[ColumnRole, str] = {
    "time": rf"(.*_)?(time|timestamp|datetime|date|elapsed|uptime|zeit|temps|tiempo|tempo|时间)(_.*)?|(t_)?({_UNITS})",
    "index": r"index|idx|id|n|nr|#|row|count|counter|seq|sample|samples|sample_(no|number|index|id)|unnamed.*",
    "temperature": r"(.*_)?(temp|temperature?|temperatura|温度)\d*(_.*)?|t_(°?c|degc)",
    "humidity": r"(.*_)?(%?rh|hum|humid|humidity|humedad|feuchte|湿度)\d*(_.*)?",
    "label": r"(.*_)?(label|class|target)|sample_name|substance|odou?r",
    "phase": r"phase|stage|step|state|flag",
    "cycle": r"(cycle|run|trial|measurement)(_(no|number|id))?",
    "other": r"(.*_)?(label|class|target|flag|phase|state|status|pressure|altitude|flow|pump|valve|battery)(_.*)?"
    r"|mode|group|day|batch|fold|concentration",
}


def _words(name: str) -> list[str]:
    return re.sub(r"[\[\]()/._-]|(?<=[a-z]{2})(?=[A-Z])", " ", name).casefold().split()


@lru_cache(maxsize=1024)
def role_by_name(name: str) -> ColumnRole | None:
    """None where the name could be a sensor's."""
    joined = "_".join(_words(name))
    return next((role for role, pattern in _ROLE_OF_NAME.items() if re.fullmatch(pattern, joined)), None)


def time_unit_in(name: str) -> TimeUnit | None:
    words = _words(name)
    named = (unit for unit, pattern in _UNIT_WORDS.items() if any(re.fullmatch(pattern, word) for word in words))
    return next(named, "h" if "h" in words else None)
