"""500 sessions of 34,000 x 16 to features and to a model, beside the script that a user would write.

Each side is a program of its own. Features are timed after both sides' imports too, as in an open window or notebook.
"""

import shutil
import statistics

PEER = """
import sys, time, pathlib, h5py, numpy as np
from scipy.signal import lfilter
rows, labels, start = [], [], time.perf_counter()
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.h5")):
    with h5py.File(path) as file:
        volts, label = file["signal"][()].astype(float), file.attrs["label"]
    ohm = 1e4 * (5 - volts) / volts
    response = ohm / ohm[:2000].mean(axis=0) - 1
    steps = np.diff(response, axis=0)
    averages = [np.abs(lfilter([a], [1, a - 1], steps, axis=0)).max(axis=0) for a in (0.005, 0.05, 0.5)]
    rows.append(np.concatenate([np.abs(response).max(axis=0), np.trapezoid(response, axis=0), *averages]))
    labels.append(label)
pathlib.Path(sys.argv[2]).write_text(str(time.perf_counter() - start))
if sys.argv[3:]:
    from mapie.classification import CrossConformalClassifier
    from sklearn.ensemble import RandomForestClassifier
    CrossConformalClassifier(RandomForestClassifier(500), cv=5).fit_conformalize(np.array(rows), labels)
"""
OURS = """
import sys, time, pathlib
from enose_gui import api, catalogue
from enose_gui.analysis.recipe import Recipe
from enose_gui.workflows.training import training_data
start = time.perf_counter()
training_data(sys.argv[1], catalogue.load(Recipe, "lda"), api.Job())
pathlib.Path(sys.argv[2]).write_text(str(time.perf_counter() - start))
"""

if __name__ == "__main__":
    from benchmarks.common import FOLDER, enose, print_table, python, seconds, simulated_study
    from enose_gui.folders import data_folder

    study, model, clock = simulated_study(10, 50).folder, FOLDER / "timed.enose", FOLDER / "seconds.txt"

    def whole_and_inner(script: str) -> tuple[float, float]:
        return seconds(lambda: python("-c", script, study, clock)), float(clock.read_text())

    def one_round() -> list[tuple[float, ...]]:
        shutil.rmtree(data_folder("cache"))
        features = zip(*map(whole_and_inner, (PEER, OURS, OURS)), strict=True)
        shutil.rmtree(data_folder("cache"))
        peer = seconds(lambda: python("-c", PEER, study, clock, "model"))
        return [*features, (peer, *(seconds(lambda: enose("train", study, "-o", model)) for _ in range(2)))]

    rounds, rows = [one_round() for _ in range(3)], []
    for place, job in enumerate(("features, whole program", "features, after imports", "a model, whole program")):
        peer, *ours = map(statistics.median, zip(*(own[place] for own in rounds), strict=True))
        rows.append((job, f"{peer:.1f}", *(f"{own:.2f} ({peer / own:.1f}x)" for own in ours)))
    print_table(("To", "Script, s", "E-nose, first time, s", "E-nose, again, s"), rows)
