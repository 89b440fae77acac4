"""Reads the lines that people's own boards print, and tells readings from all else.

A line's shape is its tag and field names. A frame is the shapes that repeat with every sample: one,
unless the board prints a sensor a line. Lines of any other shape are rejected.
"""

import json
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|-?inf|ovf)"
_UNIT = r"(?i:[mkµu]?(?:v|a|s|ohms?|Ω|g/m[3³])|pp[mbt]|%(?: ?rh)?|rh|[°\ufffd*]?[cf]|[hk]?pa|mbar|k?hz|counts|adc|m)"
_PAIR = re.compile(
    rf"[\s,;|]*([^\W\d][^:=,;|\t]{{0,39}}?)\s*[:=]\s*({_NUMBER})(?: ?({_UNIT}))?"
    r"(?=\s*(?:[,;|\t]|$)| +[^\W\d][^:=,;|\t]*[:=])"
)
_TAG = re.compile(r"\s*([^\W\d]\w{0,15})\s*[:,;\s]\s*(.*)")
_PROSE = re.compile(r"warm|preheat|heating|wait|calibrat|error|fail|boot|start|init|remaining|version|connect", re.I)
FEWEST_FRAMES = 3

Shape = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Line:
    """Fields that the line does not name are called 1, 2, 3..."""

    shape: Shape
    values: tuple[float, ...]
    units: tuple[str, ...] = ()


def parse_line(text: str) -> Line | None:
    text = text.strip()
    if text.startswith("{"):
        return _from_json(text)
    if line := _unnamed("", text) or _named("", text):
        return line
    tagged = _TAG.fullmatch(text)
    if tagged and not _PROSE.search(tagged[1]):
        line = _unnamed(tagged[1], tagged[2]) or _named(tagged[1], tagged[2])
    return line if line and len(line.values) > 1 else None


def _number(text: str) -> float:
    value = math.nan if text.casefold() == "ovf" else float(text)
    return value if math.isfinite(value) else math.nan


def split_fields(text: str) -> list[str]:
    separator = next((mark for mark in "\t;|," if mark in text.strip()), None)
    return [cell.strip() for cell in text.strip().strip(separator).split(separator)]


def _unnamed(tag: str, text: str) -> Line | None:
    cells = split_fields(text)
    if not cells or not all(re.fullmatch(_NUMBER, cell) for cell in cells):
        return None
    return Line((tag, tuple(str(place + 1) for place in range(len(cells)))), tuple(map(_number, cells)))


def _named(tag: str, text: str) -> Line | None:
    pairs, position = [], 0
    while match := _PAIR.match(text, position):
        pairs.append((match[1], _number(match[2]), (match[3] or "").replace("\ufffd", "°")))
        position = match.end()
    if not pairs or text[position:].strip(" \t,;|"):
        return None
    names, values, units = zip(*pairs, strict=True)
    if len(set(names)) < len(names) or (len(names) == 1 and _PROSE.search(names[0])):
        return None
    return Line((tag, names), values, units)


def _from_json(text: str) -> Line | None:
    def flattened(name: str, value: object) -> list[tuple[str, float]]:
        if isinstance(value, dict):
            return [pair for key, item in value.items() for pair in flattened(f"{name}.{key}".lstrip("."), item)]
        if isinstance(value, list):
            return [pair for place, item in enumerate(value, 1) for pair in flattened(f"{name}{place}", item)]
        if value is None:
            return [(name, math.nan)]
        return [(name, _number(str(value)))] if type(value) in (int, float) else []

    try:
        pairs = flattened("", json.loads(re.sub(r"(?<=[:,\[])\s*(nan|ovf|-?inf)\b", "null", text)))
    except (ValueError, RecursionError):
        return None
    return Line(("", tuple(name for name, _ in pairs)), tuple(value for _, value in pairs)) if pairs else None


def find_frame(lines: Sequence[Line]) -> tuple[Shape, ...]:
    """The shapes of a frame in their order, or () while no frame has repeated often enough."""
    counts = Counter(line.shape for line in lines)
    repeating = [shape for shape, count in counts.items() if count >= FEWEST_FRAMES]
    if not repeating:
        return ()
    main = max(repeating, key=lambda shape: counts[shape] * len(shape[1]))
    if main[1][0] == "1":
        return (main,)
    # What else came exactly once between each two of the main shape's lines belongs to its frame.
    places = [place for place, line in enumerate(lines) if line.shape == main][-FEWEST_FRAMES:]
    rounds = [[line.shape for line in lines[a:b]] for a, b in pairwise(places)]
    shapes = [s for s in rounds[-1] if s[1][0] != "1" and all(each.count(s) == 1 for each in rounds)]
    names = [name for _, fields in shapes for name in fields]
    return tuple(shapes) if len(set(names)) == len(names) else (main,)


class FrameAssembler:
    """A frame with a line missing is dropped whole, never patched from its neighbours."""

    def __init__(self, shapes: Sequence[Shape]) -> None:
        self._shapes = list(shapes)
        self._lines: list[Line] = []
        self.fields = [name for _, names in shapes for name in names]
        self.rejected = 0

    def add(self, line: Line | None) -> list[float] | None:
        if line is None or line.shape not in self._shapes:
            self.rejected += 1
            return None
        if line.shape != self._shapes[len(self._lines)]:
            self.rejected += len(self._lines)
            self._lines = []
            if line.shape != self._shapes[0]:
                self.rejected += 1
                return None
        self._lines.append(line)
        if len(self._lines) < len(self._shapes):
            return None
        lines, self._lines = self._lines, []
        return [value for each in lines for value in each.values]
