"""What a board printed, as saved from a terminal: named values, or lines with the Arduino monitor's time stamps."""

import re
from pathlib import Path

from enose_drivers.errors import EnoseError
from enose_drivers.line_formats import FrameAssembler, Line, Shape, find_frame, parse_line, split_fields
from enose_gui.formats import plain_table
from enose_gui.formats.found import Found
from enose_gui.formats.layout import Layout

_STAMPED = re.compile(r"(?:(\d\d:\d\d:\d\d\.\d{3}) -> ?)?(.*)", re.DOTALL)
_SAMPLE_LINES = 200


def recognises(path: Path, lines: list[str]) -> bool:
    # A first look that costs plain tables nothing.
    if not re.search(r'[^\W\d]\w*"? *[:=]| -> ', "\n".join(_sample(lines)[-20:])) or not (frame := _frame(lines)):
        return False
    return _is_named(frame) or any(_split(line)[0] for line in _sample(lines))


def read(path: Path, lines: list[str], layout: Layout) -> list[Found]:
    """Rewrites it as a plain table, line for line, so that messages name the right ones."""
    if not (frame := _frame(lines)):
        raise EnoseError(f"{path.name} has no readings that repeat.")
    assembler, units = FrameAssembler(frame), dict[str, str]()
    is_stamped = any(_split(line)[0] for line in _sample(lines))
    names = assembler.fields if _is_named(frame) else []
    rows, begun = [], False
    for stamp, text in map(_split, lines):
        line = parse_line(text)
        if line and (values := assembler.add(line) if line.shape in frame else None):
            rows.append("\t".join([*[stamp] * is_stamped, *map(repr, values)]))
            begun = True
        elif line and line.shape in frame:
            rows.append("")
        else:
            if not begun and not _is_named(frame) and _is_header(text, len(assembler.fields)):
                names = split_fields(text)
            # Prose and rules are no loss. The table reports any other line, as a marker or as garbled.
            rows.append(" ".join(text.split()) if begun and (text.startswith("#") or re.search(r"\d", text)) else "")
        if line and line.shape in frame:
            units |= {name: unit for name, unit in zip(line.shape[1], line.units, strict=False) if unit}
    if names:
        headings = [f"{name} ({units[name]})" if name in units else name for name in names]
        rows[: int(not rows[0])] = ["\t".join([*["time"] * is_stamped, *headings])]
    return plain_table.read(path, rows, layout)


def _split(line: str) -> tuple[str, str]:
    match = _STAMPED.fullmatch(line)
    assert match
    return match[1] or "", match[2]


def _sample(lines: list[str]) -> list[str]:
    start = max(0, (len(lines) - _SAMPLE_LINES) // 2)
    return lines[start : start + _SAMPLE_LINES]


def _parsed(lines: list[str]) -> list[Line]:
    return [line for text in lines if (line := parse_line(_split(text)[1]))]


def _frame(lines: list[str]) -> tuple[Shape, ...]:
    """Empty unless its lines are most of those with digits. It starts at the shape that the file has first."""
    sample = _sample(lines)
    parsed = _parsed(sample)
    frame = find_frame(parsed)
    if 2 * sum(line.shape in frame for line in parsed) <= sum(bool(re.search(r"\d", _split(t)[1])) for t in sample):
        return ()
    first = next((frame.index(line.shape) for line in _parsed(lines[:_SAMPLE_LINES]) if line.shape in frame), 0)
    return frame[first:] + frame[:first]


def _is_named(frame: tuple[Shape, ...]) -> bool:
    return frame[0][1][0] != "1"


def _is_header(text: str, width: int) -> bool:
    cells = split_fields(text)
    return len(cells) == width and all(cell[:1].isalpha() for cell in cells) and bool(re.search("[,;|\t]", text))
