"""Labels that name several gases with their levels."""

import re
from collections.abc import Mapping, Sequence

ABSENT, PRESENT = "none", "present"
_LEVELS = {"n": ABSENT, "l": "low", "m": "medium", "h": "high", "0": ABSENT}


def components_of(label: str) -> dict[str, str]:
    """Reads Et_H_Me_n, "ethylene:high + CO:low" and CS2+H2S. Gases that are absent are left out."""
    if re.fullmatch(r"(?i)[^\W_]+_[nlmh](_[^\W_]+_[nlmh])+", label):
        words = label.split("_")
        parts = list(zip(words[::2], words[1::2], strict=True))
    else:
        parts = [(gas, level) for gas, _, level in (part.partition(":") for part in label.split("+")) if gas.strip()]
    levels = {gas.strip(): level.strip().casefold() or PRESENT for gas, level in parts}
    return {gas: _LEVELS.get(level, level) for gas, level in levels.items() if _LEVELS.get(level, level) != ABSENT}


def per_gas(
    truths: Sequence[str], guesses: Sequence[str], components: Mapping[str, Mapping[str, str]]
) -> dict[str, tuple[float, float]]:
    """For each gas, how often its presence was right, and how often its level. Empty if no class is a mixture."""
    if max(map(len, components.values())) < 2:
        return {}
    scores = {}
    for gas in sorted({gas for gases in components.values() for gas in gases}):
        pairs = [(components[t].get(gas), components[g].get(gas)) for t, g in zip(truths, guesses, strict=True)]
        presence = sum((truth is None) == (guess is None) for truth, guess in pairs)
        scores[gas] = (presence / len(pairs), sum(truth == guess for truth, guess in pairs) / len(pairs))
    return scores
