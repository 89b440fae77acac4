"""DTW between all pairs of runs, beside dtaidistance's C code. One thread each."""

import numpy as np
from dtaidistance import dtw_ndim

from benchmarks.common import print_table, seconds, simulated_study
from enose_gui import catalogue
from enose_gui.analysis.dataset import training_set
from enose_gui.analysis.dtw import dtw_distances
from enose_gui.analysis.recipe import Recipe, Screening
from enose_gui.analysis.screening import most_typical
from enose_gui.jobs import Job
from enose_gui.workflows.training import training_data

if __name__ == "__main__":
    rows = []
    for shape in ((6, 2970, 8), (50, 340, 16), (2, 29_700, 8)):
        runs = np.cumsum(np.random.default_rng(0).normal(size=shape), axis=1)
        dtw_distances(list(runs[:2, :9]))
        ours = seconds(lambda runs=runs: dtw_distances(list(runs)), 3)
        theirs = seconds(
            lambda runs=runs: dtw_ndim.distance_matrix_fast(runs, parallel=False), 3 if shape[0] > 2 else 1
        )
        rows.append(("{} runs of {:,} x {}".format(*shape), f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.1f}"))
    print_table(("Input", "E-nose, s", "dtaidistance, s", "Ratio"), rows)
    recipe, study = catalogue.load(Recipe, "dtw-extra-trees"), simulated_study(10, 50)
    total = seconds(
        lambda: most_typical(training_set(training_data(study, recipe, Job()))[0], recipe.reads, Screening())
    )
    print(f"Reading and screening 500 sessions at 100 Hz: {total:.1f} s")
