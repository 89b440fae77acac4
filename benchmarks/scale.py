"""Each job at the usual size and at ten times that.

Sessions are simulated at 1 Hz to spare the disk. They have as many features as at 100 Hz; `training` times the reading.
"""

import subprocess
import sys
import time

import psutil
from msgspec.structs import replace

from benchmarks.common import FOLDER, print_table, seconds
from benchmarks.driving import StallMeter, go, open_window, pause, settle
from enose_drivers.rig import Rig
from enose_gui import api, catalogue
from enose_gui.storage import index


def run(*arguments: object) -> str:
    """Its time, and the peak memory of all its processes together."""
    start, peak = time.perf_counter(), 0
    program = psutil.Popen([sys.executable, "-m", "enose_gui", *map(str, arguments)], stdout=subprocess.DEVNULL)
    while program.poll() is None:
        try:
            peak = max(peak, sum(each.memory_info().rss for each in (program, *program.children(recursive=True))))
        except psutil.Error:
            continue
        time.sleep(0.05)
    assert program.returncode == 0
    return f"{time.perf_counter() - start:.1f} s, {peak / 2**20:.0f} MB"


def in_the_window(study: api.Study) -> dict[str, str]:
    window = open_window(study)
    go(window, "Sessions")
    index._last_scanned.clear()
    reopen_s = seconds(lambda: (window.open_study(study.folder), settle(window), window.repaint()))
    page, meter = window.page("Sessions"), StallMeter()
    bar = page.view.verticalScrollBar()
    for step in range(30):
        bar.setValue(bar.maximum() * step // 30)
        pause(0.02)
    for action in (lambda: page.table.sort(1), lambda: page.search.setText("mint"), page.search.clear):
        action()
        pause(0.05)
    stall_ms = meter.stop()
    window.leave(finish=False)
    window.hide()
    return {"Reopen in the window": f"{reopen_s:.2f} s", "Longest stall: scroll, sort, search": f"{stall_ms:.0f} ms"}


if __name__ == "__main__":
    columns = []
    for per_class in (50, 500):
        study, model = api.Study(FOLDER / f"scale-{per_class}"), FOLDER / "scale.enose"
        if not study.folder.exists():
            api.simulate(study, 10, per_class, rig=replace(catalogue.load(Rig, "simulator"), rate_hz=1.0))
        (FOLDER / "scale.csv").unlink(missing_ok=True)
        one = next(study.folder.glob("*.h5"))
        timed = {
            "enose list, first time": run("list", study.folder),
            "enose train, first time": run("train", study.folder, "-o", model),
            "enose classify, one session": run("classify", model, one),
            "enose classify, all": run("classify", model, study.folder),
            "enose evaluate, with the audit": run("evaluate", study.folder),
            "enose export, features": run("export", study.folder, "-o", FOLDER / "scale.csv"),
        }
        columns.append(timed | in_the_window(study))
    print_table(
        ("Job", "500 sessions", "5,000 sessions"), [(job, *(own[job] for own in columns)) for job in columns[0]]
    )
