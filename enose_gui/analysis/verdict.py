"""What the audit found, and how it is put into words."""

from collections.abc import Iterable

import msgspec

from enose_gui.messages import listed

FALSE_ALARMS = 0.05
_FEWEST_TO_TELL = 16  # below this, even a fully blocked order often passes as luck
_WORRYING_GAIN = 0.25  # over chance
_RANDOMISE = "Measure every class again on one day in random order, and test this model on those."
_ADVICE = {
    "missing values": "Find why some classes have gaps, and measure them again like the rest.",
    "run length": "Measure every class with one protocol.",
    "duplicates": "Delete the copies, or give each pair one group.",
}


class Check(msgspec.Struct, frozen=True):
    """Without a `p_value`, `note` is the finding or says why the data cannot support the check."""

    name: str
    accuracy: float | None = None
    chance: float | None = None
    p_value: float | None = None
    flagged: bool = False
    note: str = ""


class Audit(msgspec.Struct, frozen=True):
    """`without_levels` is the accuracy when absolute sensor levels are not used; given only if confounded."""

    confounded: bool
    verdict: str
    checks: tuple[Check, ...]
    without_levels: float | None = None


def alarm_limit(checks: Iterable[Check]) -> float:
    """The p-value under which one of these checks is flagged."""
    return FALSE_ALARMS / max(1, sum(check.p_value is not None for check in checks))


def clean_verdict(checks: list[Check], independent: int) -> str:
    doubtful = [
        _finding(check)
        for check in checks
        if (check.p_value or 1) < FALSE_ALARMS and (check.accuracy or 0) > (check.chance or 0) + _WORRYING_GAIN
    ]
    if doubtful:
        return f"Doubtful: no confound is proven, but {listed(doubtful, 3)}. {_RANDOMISE}"
    if independent < _FEWEST_TO_TELL:
        return f"Too few independent samples ({independent}) to rule out a confound. Measure more, in random order."
    if all(check.p_value is None for check in checks):
        return "Confounds could not be looked for: the data has no days, order, baselines or climate. Record those."
    unsupported = [check.name for check in checks[:4] if check.p_value is None]
    return "No confound was found." + (f" Not checked: {listed(unsupported)}." if unsupported else "")


def _finding(check: Check) -> str:
    if check.accuracy is None:
        return check.note
    return f"{check.name} gives {check.accuracy:.0%} (chance {check.chance:.0%})"


def confounded_verdict(flagged: list[Check], without: float | None) -> str:
    findings = map(_finding, sorted(flagged, key=lambda check: -(check.accuracy or 1)))
    advice = " ".join(dict.fromkeys(_ADVICE.get(check.name, _RANDOMISE) for check in flagged))
    score = "" if without is None else f" Without absolute sensor levels the accuracy is {without:.1%}."
    return f"Confounded: the label can be told without the smell: {listed(findings, 3)}.{score} {advice}"
