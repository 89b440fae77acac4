"""What a board printed, as saved from a terminal: named values, or lines with the Arduino monitor's time stamps.

It is rewritten as a plain table, line for line, so that messages name the right ones.
"""

import re
from collections import Counter
from pathlib import Path

from enose_drivers.errors import EnoseError
from enose_drivers.line_formats import FrameAssembler, Shape, find_frame, parse_line
from enose_gui.formats import plain_table
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout
from enose_gui.formats.numbers import is_missing, is_number
from enose_gui.formats.table import MOST_GARBLED, SKIPPED
from enose_gui.formats.table_shape import SPACES, find_separator

_STAMPED = re.compile(r"(?:(\d\d:\d\d:\d\d\.\d{3}) -> ?)?(.*)", re.DOTALL)
_JSON_TEXT = re.compile(r'"([^"\t]+)"\s*:\s*"([^"\t]*)"')
_VALUE = re.compile(r"(?<!\w)\d[\d.]*")
_SAMPLE_LINES = 200


def recognises(path: Path, lines: list[str]) -> bool:
    sample = _sample(lines)
    # A first look that costs plain tables nothing.
    if not re.search(r'[^\W\d]\w*"? *[:=]| -> ', "\n".join(sample[-20:])):
        return False
    return _is_stamped(lines) or bool(_named_frame(lines))


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    frame = _named_frame(lines)
    return plain_table.read(path, _from_named(path, lines, frame) if frame else _from_stamped(lines), layout)


def _from_stamped(lines: list[str]) -> list[str]:
    """The stamps become a first column."""
    texts = [text for _, text in map(_split, _sample(lines)) if text.strip()]
    if not texts:
        return []
    separator = find_separator(texts)

    def pattern(text: str) -> tuple[bool, ...]:
        cells = text.split(None if separator == SPACES else separator) if text.strip() else []
        return tuple(is_number(cell) or is_missing(cell) for cell in cells)

    usual, header, begun, rows = Counter(map(pattern, texts)).most_common(1)[0][0], None, False, []
    for stamp, text in map(_split, lines):
        own = pattern(text)
        begun = begun or own == usual
        if text == header or (not begun and len(own) == len(usual) and not text.startswith(("#", "=", "*", "-"))):
            header = text
            rows.append(f"time{separator}{text}")
        else:
            rows.append(f"{stamp}{separator}{text}" if begun and any(own) and len(own) == len(usual) else text)
    return rows


def _from_named(path: Path, lines: list[str], frame: tuple[Shape, ...]) -> list[str]:
    assembler, is_stamped = FrameAssembler(frame), _is_stamped(lines)
    split = list(map(_split, lines))
    repeats = Counter(text for _, text in split)
    rows, strays, frames = list[str](), list[int](), 0
    units, words = dict[str, str](), dict[str, str]()
    for number, (stamp, text) in enumerate(split, 1):
        line = parse_line(text)
        if line and line.shape in frame:
            units |= {name: unit for name, unit in zip(line.shape[1], line.units, strict=False) if unit}
            own = dict(_JSON_TEXT.findall(text))
            words = {key: own.get(key, "") for key in words} if frames else own
            values = assembler.add(line)
            frames += values is not None
            rows.append("\t".join([*[stamp] * is_stamped, *map(repr, values), *words.values()]) if values else "")
            continue
        if line or len(_VALUE.findall(text)) > (not frames):  # boot text may hold one number
            strays.append(number)
        is_decoration = not frames or repeats[text] > len(lines) / 20 or not re.search(r"\w", text)
        rows.append("" if is_decoration else " ".join(text.split()))
    if len(strays) > max(2, MOST_GARBLED * len(lines)):
        raise EnoseError(
            f"{path.name}: {len(strays)} lines have numbers but not the form of the others, such as line {strays[0]}: "
            f"'{split[strays[0] - 1][1][:60]}'. Remove what differs, or save each part as a file of its own."
        )
    first = next((place for place, row in enumerate(rows) if row), 0)
    for number in reversed(strays):
        remark = f"# the garbled line {number} {SKIPPED}"
        if number > first:
            rows[number - 1] = remark
        else:  # the table reads no remark ahead of its first row, so the two change places
            rows[first - 1 : first + 1] = rows[first], remark
            first -= 1
    headings = [f"{name} ({units[name]})" if name in units else name for name in assembler.fields]
    rows[: int(not rows[0])] = ["\t".join([*["time"] * is_stamped, *headings, *words])]
    return rows


def _split(line: str) -> tuple[str, str]:
    match = _STAMPED.fullmatch(line)
    assert match
    return match[1] or "", match[2]


def _sample(lines: list[str]) -> list[str]:
    start = max(0, (len(lines) - _SAMPLE_LINES) // 2)
    return lines[start : start + _SAMPLE_LINES]


def _is_stamped(lines: list[str]) -> bool:
    filled = [line for line in _sample(lines) if line.strip()]
    return 2 * sum(bool(_split(line)[0]) for line in filled) > len(filled)


def _named_frame(lines: list[str]) -> tuple[Shape, ...]:
    """Empty unless its lines are most of those with digits. It starts at the shape that the file has first."""
    texts = [text for _, text in map(_split, _sample(lines)) if re.search(r"\d", text)]
    parsed = list(filter(None, map(parse_line, texts)))
    frame = find_frame(parsed)
    if 2 * sum(line.shape in frame for line in parsed) <= len(texts) or frame[0][1][0] == "1":
        return ()
    opening = filter(None, (parse_line(_split(line)[1]) for line in lines[:_SAMPLE_LINES]))
    first = next((frame.index(line.shape) for line in opening if line.shape in frame), 0)
    return frame[first:] + frame[:first]
