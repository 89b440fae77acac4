"""Compiles the real sketch, and runs it on an emulated chip."""

import os
import subprocess
from pathlib import Path

from helpers import ROOT
from stand_ins.terminal import open_terminal

# The board's name for the builder, its chip, and where the Arduino pins 2 and 3 are on that chip.
BOARDS = {
    "uno": ("arduino:avr:uno", "atmega328p", "D:2", "D:3"),
    "mega": ("arduino:avr:mega:cpu=atmega2560", "atmega2560", "E:4", "E:5"),
}


class Emulated:
    def __init__(self, board, folder):
        name, chip, *pins = BOARDS[board]
        tools = [
            "-hardware",
            "/usr/share/arduino/hardware",
            "-hardware",
            "/usr/share/arduino-builder",
            "-tools",
            "/usr/bin",
        ]
        define = "compiler.cpp.extra_flags=-DDECIMAL_DIG=__DECIMAL_DIG__"  # Debian's core does not compile without
        sketch = ROOT / "drivers" / "firmware" / "enose" / "enose.ino"
        (built := folder / "build").mkdir()
        subprocess.run(
            ["arduino-builder", "-compile", *tools, "-fqbn", name, "-prefs", define, "-build-path", built, sketch],
            check=True,
        )
        host = Path(__file__).with_name("avr_host.c")
        subprocess.run(["gcc", "-O2", host, "-I/usr/include/simavr", "-lsimavr", "-o", folder / "host"], check=True)
        self._near, self._far, self.port = open_terminal()
        self._log = folder / "pins"
        with self._log.open("w") as log:
            command = [folder / "host", chip, built / "enose.ino.elf", str(self._near), *pins]
            self.process = subprocess.Popen(command, pass_fds=[self._near], stdout=log)

    @property
    def levels(self):
        """Of pins 2 and 3, after each change."""
        return [line.split()[1] for line in self._log.read_text().splitlines() if line.startswith("pins")]

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self._near)
        os.close(self._far)
