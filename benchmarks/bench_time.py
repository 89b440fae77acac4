"""Samples an hour and accuracy in the simulator: the default protocol beside `quick`. 10 classes x 20, three seeds."""

import shutil
import statistics

from msgspec.structs import replace

from benchmarks.common import FOLDER, print_table
from enose_drivers.rig import Rig
from enose_gui import api, catalogue

if __name__ == "__main__":
    rig, rows = replace(catalogue.load(Rig, "simulator"), rate_hz=20.0), []
    for protocol in ("default", "quick"):
        cycles_s, accuracies = [], []
        for seed in range(3):
            study = api.Study(FOLDER / "bench-time")
            api.simulate(study, 10, 20, seed=seed, protocol=protocol, rig=rig)
            infos = [entry.info for entry in study.listing().entries]
            cycles_s += [info.samples / 20 - info.events[0].time_s for info in infos]
            accuracies.append(api.evaluate(study, audit=False).accuracy)
            shutil.rmtree(study.folder)
        mean_s = statistics.mean(cycles_s)
        rows.append((protocol, f"{mean_s:.0f}", f"{3600 / mean_s:.1f}", f"{statistics.mean(accuracies):.1%}"))
    print_table(("Protocol", "Seconds a cycle", "Samples an hour", "Accuracy"), rows)
