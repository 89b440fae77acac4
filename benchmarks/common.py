"""Inputs and clocks that the benchmarks share."""

import atexit
import compileall
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import enose_drivers
import enose_gui
from enose_gui import api
from enose_gui.desktop import has_display
from enose_gui.workers import POOL

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
PUBLIC_STUDIES = ("dendrobium", "drift", "wine", "beverages", "smellnet", "fruit", "oils", "mixtures")

_scratch = tempfile.TemporaryDirectory()
FOLDER = Path(os.environ.get("ENOSE_BENCHMARK_FOLDER", _scratch.name))
os.environ["ENOSE_HOME"] = str(Path(_scratch.name) / "home")
if not has_display():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
atexit.register(POOL.stop)
for _package in (enose_gui, enose_drivers):  # as pip does on installing, and has done for the peers
    compileall.compile_dir(_package.__path__[0], quiet=1)


def simulated_study(classes: int, per_class: int) -> api.Study:
    study = api.Study(FOLDER / f"simulated-{classes}x{per_class}")
    if not study.folder.exists():
        api.simulate(study, classes, per_class, seed=11)
    return study


def public_study(name: str) -> Path:
    """A feature table, or a study imported by its sheet."""
    if not DATA.is_dir():
        print("Skipped: the public recordings are not in ../shared/data.")
        sys.exit(0)
    if (DATA / name / "table.csv").exists():
        return DATA / name / "table.csv"
    if not (FOLDER / name).exists():
        api.import_recordings(api.Study(FOLDER / name), api.find_recordings(sheet=DATA / name / "sheet.csv"))
    return FOLDER / name


def fixed_folds(name: str) -> dict[str, Any]:
    return {"test": ("fold", "test")} if name in ("drift", "beverages") else {"split_by": "fold"}


def seconds(action: Callable[[], object], repeats: int = 1) -> float:
    """The median wall time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def python(*arguments: object) -> None:
    # No pipes: reading one to its end would also wait for the program's workers.
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)


def enose(*arguments: object) -> None:
    python("-m", "enose_gui", *arguments)


def print_table(header: Sequence[object], rows: Sequence[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
