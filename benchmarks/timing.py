"""The NI driver under load, with the window open, against the tests' stand-in for NI's library (Linux, gcc)."""

import os
import tempfile
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from benchmarks.common import FOLDER, print_table, simulated_study
from benchmarks.driving import StallMeter, open_window, wait
from enose_drivers.rig import Channel, Rig
from enose_gui import api, catalogue
from enose_gui.protocol import Phase, Protocol
from tests.stand_ins import ni

PHASES = 40

if __name__ == "__main__":
    folder = Path(tempfile.mkdtemp(dir=FOLDER))
    fake = ni.FakeNi(ni.build(folder), folder)
    os.environ.update(fake.environment)
    fake.set("inputs", 32)
    training_study, rows = simulated_study(10, 50), []
    for channels, rate_hz in ((16, 100.0), (32, 1000.0)):
        study = api.Study(folder / f"study-{channels}")
        study.prepare_for_writing()
        sensors = tuple(Channel(f"S{number}", "V", load_ohm=1e4) for number in range(channels))
        study.remember(
            replace(catalogue.load(Rig, "usb-6211"), channels=sensors, rate_hz=rate_hz, injection="automatic")
        )
        study.remember(Protocol("Switching", tuple(Phase(f"{n}", 0.77, {"valve": n % 2 == 1}) for n in range(PHASES))))
        window = open_window(study)
        wait(lambda window=window: window.bench.status.connected)

        def keep_training(job: api.Job) -> None:
            while True:
                api.evaluate(training_study, "random-forest", audit=False, job=job)

        window.workspace.tasks.run(keep_training, print, topic="load", isolated=True)
        earlier, meter = len(fake.switches), StallMeter()
        window.page("Measure").start()
        wait(lambda window=window: not window.bench.busy)
        stall_ms = meter.stop()
        window.leave(finish=False)
        window.hide()
        session = api.read_session(study.listing().entries[0].path)
        # The stand-in writes each sample's number into its reading, and logs the sample at each switch.
        numbers = np.rint((session.signal[:, 0] - 1) % 0.5 / 1e-8)
        planned = [numbers[0] + event.planned_s * rate_hz for event in session.info.events if event.kind == "switch"]
        late_ms = 1000 * (np.array([sample for sample, _ in fake.switches[earlier:][:PHASES]]) - planned) / rate_hz
        lost = int(numbers[-1] - numbers[0] + 1 - len(numbers))
        rows.append(
            (f"{channels} x {rate_hz:g} Hz", len(numbers), lost, f"{np.abs(late_ms).max():.0f}", f"{stall_ms:.0f}")
        )
    print_table(
        ("Channels", "Samples", "Lost", f"Worst of {PHASES} switches, ms late", "Longest stall of the window, ms"), rows
    )
