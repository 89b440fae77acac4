"""Listens to a board until its readings repeat. Nothing is ever sent to a board that is not known."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import DeviceError
from enose_drivers.firmware_protocol import decode, encode
from enose_drivers.line_formats import FEWEST_FRAMES, FrameAssembler, Line, Shape, find_frame, parse_line, split_fields
from enose_drivers.serial_port import LinePort

# Opening the port restarts most boards, and some then warm up. Silence is given up on sooner.
SILENT_PATIENCE_S = 10.0
PATIENCE_S = 20.0
_SETTLE_S = 0.6
_LONE_VALUE_SETTLE_S = 4.0  # a countdown at start-up looks like a board with one sensor
_MOST_LINES = 600


@dataclass(frozen=True)
class Heard:
    """`names` are the board's header, or else its fields. Our own sketch gives only `hello`."""

    shapes: tuple[Shape, ...] = ()
    fields: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    arrivals: Floats | None = None
    frames: Floats | None = None
    hello: tuple[str, ...] = ()


def listen(port: LinePort, other_bauds: Sequence[int] = ()) -> Heard:
    start = time.perf_counter()
    bauds = [*other_bauds, port.baud] if other_bauds else []
    heard: list[tuple[float, str, Line | None]] = []
    frame: tuple[Shape, ...] = ()
    steady_since = tried_since = start
    while (now := time.perf_counter()) - start < (PATIENCE_S if port.recent or port.unreadable else SILENT_PATIENCE_S):
        fresh = port.lines()
        for _, text in fresh:
            if (message := decode(text)) and message[0] == "H":
                return Heard(hello=tuple(message[1:]))
            if message:  # our own sketch, still sampling from an earlier run
                port.send(encode("I"))
        if fresh:
            heard = [*heard, *((arrived, text, parse_line(text)) for arrived, text in fresh)][-_MOST_LINES:]
            found = find_frame([line for _, _, line in heard if line])
            if set(found) != set(frame):
                frame, steady_since = found, now
        lone = sum(len(names) for _, names in frame) == 1
        if frame and now - steady_since > (_LONE_VALUE_SETTLE_S if lone else _SETTLE_S):
            summary = _summarise(_from_its_start(frame, heard), heard)
            if summary.frames is not None and len(summary.frames) >= FEWEST_FRAMES - 1:
                return summary
        if bauds and port.unreadable > 3 and not any(line for _, _, line in heard) and now - tried_since > 2.5:
            bauds.append(bauds.pop(0))
            port.set_baud(bauds[-1])
            tried_since = now
    if not port.recent and not port.unreadable:
        raise DeviceError(
            f"The board on {port.name} sent nothing for {SILENT_PATIENCE_S:g} s. Check its sketch and power."
        )
    if port.unreadable > 20 or not port.recent:
        raise DeviceError(f"What arrives on {port.name} is not text. Check the baud rate.")
    raise DeviceError(f"No readings came from {port.name}. Its last line was: {port.recent[-1][:80]!r}.")


def _from_its_start(frame: tuple[Shape, ...], heard: list[tuple[float, str, Line | None]]) -> tuple[Shape, ...]:
    """A frame of several lines begins after the longest pause, or else at its lowest name."""
    if len(frame) == 1:
        return frame
    lines = [(arrived, line.shape) for arrived, _, line in heard if line and line.shape in frame]
    pauses = np.diff([arrived for arrived, _ in lines])
    waits = [np.median([p for p, (_, own) in zip(pauses, lines[1:], strict=True) if own == shape]) for shape in frame]
    first = int(np.argmax(waits))
    if waits[first] <= 2 * sorted(waits)[-2]:
        first = frame.index(min(frame, key=lambda shape: (len(shape[1][0]), shape[1][0])))
    return frame[first:] + frame[:first]


def _summarise(shapes: tuple[Shape, ...], heard: list[tuple[float, str, Line | None]]) -> Heard:
    assembler = FrameAssembler(shapes)
    frames = [(arrived, values) for arrived, _, line in heard if (values := assembler.add(line))]
    names = fields = tuple(assembler.fields)
    first = next(place for place, (_, _, line) in enumerate(heard) if line and line.shape in shapes)
    for _, text, line in heard[:first] if fields[0] == "1" else ():
        cells = split_fields(text)
        is_header = len(set(cells)) == len(cells) == len(fields) and all(
            c[:1].isalpha() and ":" not in c for c in cells
        )
        if line is None and is_header and len(fields) > 1 and any(mark in text.strip() for mark in ",;\t|"):
            names = tuple(cells)
    units = {
        n: u
        for _, _, line in heard
        if line and line.shape in shapes
        for n, u in zip(line.shape[1], line.units, strict=False)
    }
    return Heard(
        shapes,
        fields,
        names,
        tuple(units.get(field, "") for field in fields),
        np.array([arrived for arrived, _ in frames]),
        np.array([values for _, values in frames]),
    )
