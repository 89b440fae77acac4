"""Builds nidaqmx.c, which the real nidaqmx package then loads in any process started afterwards."""

import os
import subprocess
from pathlib import Path


def build(folder):
    source = Path(__file__).with_name("nidaqmx.c")
    flags = ["-shared", "-fPIC", "-O1", "-Wl,-soname,libnidaqmx.so"]
    subprocess.run(["gcc", *flags, "-o", folder / "libnidaqmx.so", source], check=True)
    return folder


class FakeNi:
    def __init__(self, library_folder, state_folder):
        self.folder = state_folder
        search = os.pathsep.join(filter(None, [str(library_folder), os.environ.get("LD_LIBRARY_PATH")]))
        self.environment = {"LD_LIBRARY_PATH": search, "FAKE_NI": str(state_folder)}

    def set(self, name, value):
        (self.folder / "new").write_text(str(value))
        (self.folder / "new").replace(self.folder / name)

    @property
    def switches(self):
        """(sample, levels of line0 to line3) for each write."""
        path = self.folder / "switches"
        return (
            [(int(line.split()[0]), line.split()[1]) for line in path.read_text().splitlines()] if path.exists() else []
        )

    @property
    def levels(self):
        return self.switches[-1][1][:2] if self.switches else None
