"""Finds the separator, the header and the first row of data in delimited text."""

import re
from collections import Counter
from collections.abc import Callable

from enose_drivers.roles import role_by_name
from enose_gui.formats import numbers
from enose_gui.labels import normal_name

SPACES = " "
_TOTALS = ("total", "totals", "sum")
_STATISTICS = ("mean", "average", "median", "sd", "std", "stdev", "min", "max")
_FEWEST_SUMMARISED = 10  # rows: in a short list, "average" is more likely a grade
_BANNER = re.compile(r"[#*=~-]{3}")
_UNIT = re.compile(r"[\[(].*[\])]|[mk]?(s|v|ohms?|Ω)|sec|min|°?c|%(rh)?|pp[mb]|h?pa|k?hz|counts|-|", re.IGNORECASE)


def used_width(cells: list[str]) -> int:
    width = len(cells)
    while width and not cells[width - 1].strip():
        width -= 1
    return width


def find_separator(sample: list[str]) -> str:
    def most(test: Callable[[str], bool]) -> bool:
        return sum(map(test, sample)) >= 0.6 * len(sample)

    def spaced_numbers(line: str) -> bool:
        cells = line.split()
        separate = not any(cell.endswith(",") or cell.startswith(",") for cell in cells)
        return len(cells) > 1 and separate and 2 * sum(map(numbers.is_number, cells[:50])) > len(cells[:50])

    unquoted = "\n".join(re.sub(r'"[^"]*"', '""', line) for line in sample).split("\n")
    for separator in "\t;|":
        if sum(separator in line.strip() for line in unquoted) >= 0.6 * len(sample):
            return separator
    return SPACES if most(spaced_numbers) else ","


def summary_rows(first_cells: list[str]) -> int:
    """How many rows at the foot sum up the others. A word that also comes further up is a label."""
    words = _TOTALS + _STATISTICS * (len(first_cells) > _FEWEST_SUMMARISED)
    for count, cell in enumerate(reversed(first_cells)):
        if normal_name(cell).rstrip(":") not in words or first_cells.count(cell) > 1:
            return count
    return 0


def _numbers_columns(cells: list[str]) -> bool:
    """pandas heads nameless columns 0, 1, 2, after an empty cell over its index."""
    names = cells if cells[0] else cells[1:]
    return len(cells) > 2 and names == list(map(str, range(len(names))))


def _is_units(cells: list[str]) -> bool:
    return all(_UNIT.fullmatch(cell.strip()) for cell in cells)


def find_header(top: list[list[str]], body: list[list[str]], key: str) -> tuple[int | None, int | None, int]:
    """The rows of the names and of the units, if there are such, and the first row of data."""
    for row, cells in enumerate(top):
        if key and key in map(normal_name, cells) and 2 * used_width(cells) > min(map(used_width, body)):
            has_units = row + 2 < len(top) and _is_units(top[row + 1])
            return row, (row + 1 if has_units else None), row + 1 + has_units
    counts = Counter(column for cells in body for column, cell in enumerate(cells[:200]) if numbers.is_number(cell))
    numeric = [column for column, count in counts.items() if 2 * count >= len(body)]
    if not numeric:
        return 0, None, 1

    def is_data(cells: list[str]) -> bool:
        inside = [cells[column] for column in numeric if column < len(cells)]
        found = sum(map(numbers.is_number, inside))
        text = len(inside) - found - sum(map(numbers.is_missing, inside))
        return found > text and 2 * (len(inside) - text) > len(numeric) and 2 * used_width(cells) > max(numeric)

    def is_wide(row: int) -> bool:
        is_banner = row < 0 or _BANNER.match(top[row][0])
        filled = 0 if is_banner else sum(bool(cell.strip()) for cell in top[row])
        return 2 * filled > len(numeric) or (filled > 1 and 2 * filled == len(numeric))

    def is_sparse(row: int) -> bool:
        cells = top[row] if row >= 0 else []
        filled = [cell for cell in cells if not numbers.is_missing(cell)]
        return len(cells) > max(numeric) and bool(filled) and all(map(numbers.is_number, filled))

    first = next((row for row, cells in enumerate(top) if is_data(cells)), 1)
    if len(top) > first + 1 and len(top) > len(top[first]):  # with sensors in rows, such a row is the clock
        if _numbers_columns(top[first]):
            return None, None, first + 1
        has_clock = 0 in numeric or any(":" in cells[0] for cells in body if cells)
        if has_clock and not is_wide(first - 1) and role_by_name(top[first][0]) == "time":  # time, 2600, 2602
            return first, None, first + 1
    # Sensors that are warming up leave the first rows under the header nearly empty.
    start = first
    while is_sparse(start - 1):
        start -= 1
    first = start if is_wide(start - 1) else first
    # A first row with a bad cell or two is still data, and must not be taken for the header.
    while is_wide(first - 2) and is_wide(first - 1) and any(numbers.is_number(cell) for cell in top[first - 1]):
        first -= 1
    if is_wide(first - 2) and _is_units(top[first - 1]):
        return first - 2, first - 1, first
    above = first - 1
    # Markers may stand under the header.
    while above > 0 and top[above][0].startswith(("#", "===", "***", "---")) and not is_wide(above):
        above -= 1
    return (above, None, above + 1) if is_wide(above) else (None, None, first)
