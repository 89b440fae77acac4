"""Finds the cycles of a log, and the phases of each."""

import itertools
import re
from collections.abc import Sequence

from enose_gui.protocol import BASELINE, CLEAN, EXPOSURE
from enose_gui.session import Span

_CYCLE_WORD = re.compile(r"cycle|ciclo|zyklus|measurement|messung|\brun\b|trial|sample", re.IGNORECASE)
_END_WORD = re.compile(r"\bend|ended|final|finish|stop|done|\bfin\b", re.IGNORECASE)
_PHASE_WORDS = {
    EXPOSURE: r"expos|sampl|inject|gas|odou?r|measur|adsor|draw",
    BASELINE: r"base|zero|before|pre",
    CLEAN: r"clean|purg|recover|flush|desor|after",
}


def starts_by_markers(markers: Sequence[tuple[int, str]]) -> list[int]:
    """The rows after marker lines such as "### Cycle 3 started". A few rows ahead of the first join its cycle."""
    words = [(row, text.replace("_", " ")) for row, text in markers]
    starts = [row for row, text in words if _CYCLE_WORD.search(text) and not _END_WORD.search(text)]
    lengths = [stop - start for start, stop in itertools.pairwise(starts)]
    return starts[1:] if lengths and starts[0] < min(lengths) / 2 else starts


def starts_by_change(cells: Sequence[str]) -> list[int]:
    return [row for row in range(1, len(cells)) if cells[row] != cells[row - 1] and cells[row]]


def starts_by_phases(cells: Sequence[str]) -> list[int]:
    """Where the first phase comes again, if all the phases then follow again."""
    changes = starts_by_change(cells)
    again = [row for row in changes if cells[row] == cells[0]]
    return [row for row in again if row != changes[-1]]


def phases_from(cells: Sequence[str]) -> list[Span]:
    """By their names where those tell, and otherwise two or three stretches in the usual order."""
    runs = [(value, len(list(run))) for value, run in itertools.groupby(cell.casefold() for cell in cells)]
    names = [next((name for name, words in _PHASE_WORDS.items() if re.search(words, value)), "") for value, _ in runs]
    if names.count(EXPOSURE) != 1:
        if any(names) or len(runs) not in (2, 3):
            return []
        names = [BASELINE, EXPOSURE, CLEAN][: len(runs)]
    place, edges = names.index(EXPOSURE), list(itertools.accumulate((length for _, length in runs), initial=0))
    bounds = (
        (BASELINE, edges[max(0, place - 1)], edges[place]),
        (EXPOSURE, edges[place], edges[place + 1]),
        (CLEAN, edges[place + 1], edges[-1]),
    )
    return [Span(name, start, stop) for name, start, stop in bounds if stop > start]
