"""500 sessions of 34,000 x 16 to features and to a model, beside the script that a user would write.

Each side is a whole program, timed from its start.
"""

import shutil

PEER = """
import sys, pathlib, h5py, numpy as np
from scipy.signal import lfilter
rows, labels = [], []
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.h5")):
    with h5py.File(path) as file:
        volts, label = file["signal"][()].astype(float), file.attrs["label"]
    ohm = 1e4 * (5 - volts) / volts
    response = ohm / ohm[:2000].mean(axis=0) - 1
    steps = np.diff(response, axis=0)
    averages = [np.abs(lfilter([a], [1, a - 1], steps, axis=0)).max(axis=0) for a in (0.005, 0.05, 0.5)]
    rows.append(np.concatenate([np.abs(response).max(axis=0), np.trapezoid(response, axis=0), *averages]))
    labels.append(label)
if sys.argv[2] == "model":
    from mapie.classification import CrossConformalClassifier
    from sklearn.ensemble import RandomForestClassifier
    CrossConformalClassifier(RandomForestClassifier(500), cv=5).fit_conformalize(np.array(rows), labels)
"""
OURS = """
import sys
from enose_gui import api, catalogue
from enose_gui.analysis.recipe import Recipe
from enose_gui.workflows.training import training_data
training_data(sys.argv[1], catalogue.load(Recipe, "lda"), api.Job())
"""

if __name__ == "__main__":
    from benchmarks.common import FOLDER, enose, print_table, python, seconds, simulated_study
    from enose_gui.folders import data_folder

    study, model = simulated_study(10, 50).folder, FOLDER / "timed.enose"
    rows = []
    for job, ours in (
        ("features", lambda: python("-c", OURS, study)),
        ("model", lambda: enose("train", study, "-o", model)),
    ):
        shutil.rmtree(data_folder("cache"))
        first, again, peer = seconds(ours), seconds(ours, 3), seconds(lambda job=job: python("-c", PEER, study, job))
        rows.append((job, f"{peer:.1f}", f"{first:.1f} ({peer / first:.1f}x)", f"{again:.2f} ({peer / again:.0f}x)"))
    print_table(("To", "Script, s", "E-nose, first time, s", "E-nose, again, s"), rows)
