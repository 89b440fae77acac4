"""A table in delimited text, whatever its separator, decimal mark and surroundings."""

import csv
import itertools
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.formats import numbers
from enose_gui.formats.numbers import DecimalMark
from enose_gui.formats.table_shape import SPACES, find_header, find_separator, summary_rows, used_width
from enose_gui.formats.text import read_lines
from enose_gui.formats.writing import unguarded
from enose_gui.labels import normal_name

MAX_COLUMNS = 100_000
SKIPPED = "was skipped"
MOST_GARBLED = 0.03
_SAMPLE_LINES = 40
_MOST_TITLE_LINES = 200


class Table:
    """`names` is empty strings where there is no header. `key` is a name that marks the header row.

    In a log, the odd garbled line is skipped. `markers` holds those, and marker lines, with the row that follows.
    """

    def __init__(
        self,
        path: Path,
        lines: Sequence[str] | None = None,
        key: str = "",
        decimal: DecimalMark | None = None,
        is_log: bool = False,
    ) -> None:
        self.path = path
        lines = read_lines(path, key) if lines is None else lines
        self._is_log = is_log
        self._markers: list[tuple[int, str]] = []
        is_filled = [bool(line.strip(' \t,;|"`\x1a\0')) for line in lines]
        lines = list(itertools.compress(lines, is_filled))
        if not lines:
            raise EnoseError(f"{path.name} is empty.")
        sample = lines[len(lines) // 2 : len(lines) // 2 + _SAMPLE_LINES]
        sample = [line for line in sample if not line.startswith("#")] or sample
        self.separator = find_separator(sample)
        if len(self._split(sample[0])) > MAX_COLUMNS:
            raise EnoseError(f"{path.name} has more than {MAX_COLUMNS} columns, the limit.")
        top = [self._split(line) for line in lines[:_MOST_TITLE_LINES]]
        body = [self._split(line) for line in sample]
        header, units, first = find_header(top, body, key)
        self.title = lines[: first if header is None else header]
        self._lines, self._line_numbers = lines[first:], 1 + np.flatnonzero(is_filled)[first:]
        self._opening_markers = [(0, line) for line in self.title if header is None and line.startswith("#")][-1:]
        self._given_decimal = decimal
        self._starts_with_numbers = 2 * sum(numbers.is_number(cells[0]) for cells in body if cells) > len(body)
        self.has_header = header is not None
        usual_width = Counter(map(used_width, body)).most_common(1)[0][0]
        width = usual_width if header is None else max(used_width(top[header]), usual_width)
        self._header_width = 0 if header is None else len(top[header])
        self.names = _fit([] if header is None else [top[header][0].removeprefix("# "), *top[header][1:]], width)
        self.units = [unit.strip("[]()-") for unit in _fit([] if units is None else top[units], width)]
        if not self._lines:
            raise EnoseError(f"{path.name} has a header but no rows.")
        if self.has_header and self._header_width < usual_width - 1:
            raise EnoseError(
                f"{path.name}: the header has {self._header_width} names, but rows have {usual_width} values. "
                "If commas both separate values and mark decimals, save the file with semicolons."
            )
        if self.has_header and self._header_width == usual_width - 1:  # R leaves out the index column's name
            self.names = ["", *self.names[:-1]]

    def __len__(self) -> int:
        return len(self._rows if self._matrix is None else self._matrix)

    @property
    def markers(self) -> list[tuple[int, str]]:
        return self._opening_markers + self._markers if self._matrix is None and self._rows and self._markers else []

    def find(self, name: str) -> int | None:
        wanted = normal_name(name)
        return next((column for column, own in enumerate(self.names) if normal_name(own) == wanted), None)

    def texts(self, column: int) -> list[str]:
        return [unguarded(cell.strip()) for cell in self._columns[column]]

    def first_row(self) -> tuple[str, ...]:
        rows = (cells for cells in map(self._split, self._lines) if not self._is_remark(cells))
        return tuple(_fit(next(rows, []), len(self.names)))

    def line_of(self, row: int) -> int:
        return self._rows[row][0]

    def is_numeric(self, column: int) -> bool:
        """True also with a few cells of text, so that a typing slip is reported, not taken for a text column."""
        if self._matrix is not None:
            return True
        cells = self._columns[column]
        filled = [cell for cell in cells[:: max(1, len(cells) // 50)] if not numbers.is_missing(cell)]
        return 2 * sum(map(numbers.is_number, filled)) >= len(filled)

    def holds_readings(self, column: int) -> bool:
        """True also where many values carry a unit, so that a sensor is reported, not dropped as text."""
        if self.is_numeric(column):
            return True
        return len(set(filter(numbers.is_dressed, self._columns[column]))) >= min(10, len(self) / 2)

    def numbers(self, column: int) -> Floats:
        """An empty cell gives NaN."""
        if self._matrix is not None:
            return self._matrix[:, column]
        cells = self._columns[column]
        if self._decimal == ".":
            try:
                return np.array(cells, dtype=np.float64)
            except ValueError:
                pass
        values = [numbers.parse(cell, self._decimal) for cell in cells]
        if None in values:
            row = values.index(None)
            raise EnoseError(
                f"{self.path.name}, line {self.line_of(row)}: '{cells[row].strip()}' in column "
                f"'{self.names[column] or column + 1}' is not a number."
            )
        return np.array(values, dtype=np.float64)

    def _split(self, line: str) -> list[str]:
        if '"' not in line and " " not in line and self.separator != SPACES:
            return line.split(self.separator)
        return next((cells for _, cells in self._records([line])), [])

    def _records(self, lines: Sequence[str]) -> list[tuple[int, list[str]]]:
        """Each record's last line, counted from 1, and its cells. A quoted cell may span lines."""
        ended = (" ".join(line.split()) if self.separator == SPACES else line + "\n" for line in lines)
        reader = csv.reader(ended, delimiter=self.separator, skipinitialspace=True)
        try:
            return [(reader.line_num, cells) for cells in reader]
        except csv.Error as error:
            raise EnoseError(f"{self.path.name} cannot be read as a table: {error}.") from error

    @cached_property
    def _decimal(self) -> DecimalMark:
        if self._given_decimal:
            return self._given_decimal
        lines = (line for line in self._lines if "," in line or "." in line)
        mark, doubtful = numbers.decimal_evidence(
            itertools.chain.from_iterable(map(self._split, itertools.islice(lines, 2000)))
        )
        if doubtful and (
            any(map(numbers.could_be_grouped, self._columns)) if self.separator == ";" else "," in doubtful
        ):
            raise EnoseError(
                f"{self.path.name}: the mark in '{doubtful}' could be for decimals or thousands. "
                "Save the file with decimal points and no thousands marks, or on import say which: --decimal."
            )
        return mark or ("," if "," in doubtful else ".")

    @cached_property
    def _matrix(self) -> Floats | None:
        """The quick way, for a body of numbers only."""
        lines = self._lines
        if not all(map(numbers.is_number, self._split(lines[0])[:3])):
            return None
        if self._decimal == self.separator:
            return None
        body = "\n".join(" ".join(line.split()) for line in lines) if self.separator == SPACES else "\n".join(lines)
        return numbers.parse_matrix(body, len(self.names), self.separator, self._decimal)

    @cached_property
    def _rows(self) -> list[tuple[int, list[str]]]:
        width, rows = len(self.names), list[tuple[int, list[str]]]()
        records = self._records(self._lines)
        self._check_quotes([last for last, _ in records])
        odd = sum(
            (len(cells) < width or used_width(cells) > width) and not self._is_remark(cells) for _, cells in records
        )
        skips_odd = self._is_log and odd <= MOST_GARBLED * len(records)
        for index, cells in records:
            line, text = int(self._line_numbers[index - 1]), self._lines[index - 1]
            is_wide = len(cells) > width and used_width(cells) > width
            if self._is_remark(cells) or cells[:width] == self.names:
                self._markers.append(
                    (len(rows), text.strip("#*=-_ \t")[:200] if cells[:width] != self.names else "new measurement")
                )
            elif (skips_odd and (is_wide or len(cells) < width)) or (
                self._is_log and index == records[-1][0] and len(cells) < width and odd == 1
            ):
                self._markers.append((max(0, len(rows) - 1), f"the garbled line {line} {SKIPPED}"))
            elif is_wide:
                raise EnoseError(
                    f"{self.path.name}, line {line}: {used_width(cells)} values, but the table has {width} columns."
                )
            else:
                rows.append((line, cells if len(cells) == width else _fit(cells, width)))
        return rows[: len(rows) - summary_rows([cells[0] for _, cells in rows])]

    def _check_quotes(self, ends: list[int]) -> None:
        """A stray quotation mark would make one cell of all the rows after it."""
        for start, stop in itertools.pairwise([0, *ends]):
            if stop - start > 1:
                try:
                    list(csv.reader(self._lines[start:stop], delimiter=self.separator, strict=True))
                except csv.Error:
                    line = self._line_numbers[start]
                    raise EnoseError(f"{self.path.name}, line {line}: a quotation mark is not closed.") from None

    def _is_remark(self, cells: list[str]) -> bool:
        """A comment, marker or footer line among the rows."""
        first = cells[0].lstrip()
        if self._is_log and (
            first.startswith(("# ", "##", "***", "---", "==="))
            or (self.separator == SPACES and first[:1].isalpha() and len(cells) != len(self.names))
        ):
            return True
        if len(self.names) < 2 or used_width(cells) > 1 or numbers.is_number(first):
            return False
        # Under a column of text, such as file names or labels, a lone cell is a row whose other cells are empty.
        return self._is_log or first.startswith("#") or self._starts_with_numbers

    @cached_property
    def _columns(self) -> list[tuple[str, ...]]:
        return list(zip(*(cells for _, cells in self._rows), strict=True)) or [()] * len(self.names)


class NumberTable(Table):
    """Numbers that did not come as text."""

    def __init__(self, path: Path, matrix: Floats, names: list[str], units: list[str] | None = None) -> None:
        self.path, self.names, self.has_header = path, names, any(names)
        self.units = units or [""] * len(names)
        self._matrix = matrix

    def texts(self, column: int) -> list[str]:
        return [f"{value:g}" for value in self.numbers(column).tolist()]

    def first_row(self) -> tuple[str, ...]:
        return tuple(f"{value:g}" for column in range(len(self.names)) for value in self.numbers(column)[:1])

    def line_of(self, row: int) -> int:
        return row + 1


def _fit(cells: list[str], width: int) -> list[str]:
    return [cell.strip() for cell in cells[:width]] + [""] * (width - len(cells))
