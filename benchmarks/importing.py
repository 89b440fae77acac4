"""`enose import` beside pandas.read_csv and a plain h5py write. Each side is a whole program."""

import tempfile
from pathlib import Path

import numpy as np

from benchmarks.common import FOLDER, enose, print_table, python, seconds

PEER = """
import sys, pathlib, h5py, pandas
for path in pathlib.Path(sys.argv[1]).glob("*.csv"):
    with h5py.File(path.with_suffix(".h5"), "w") as file:
        file["signal"] = pandas.read_csv(path).to_numpy()
"""

if __name__ == "__main__":
    rng, table = np.random.default_rng(0), []
    for files, rows in ((1, 300), (300, 300), (50, 34_000), (1, 340_000)):
        folder = Path(tempfile.mkdtemp(dir=FOLDER))
        header = ",".join(["time", *(f"S{n}" for n in range(16))])
        for number in range(files):
            values = np.column_stack([np.arange(rows) / 100, 2 + rng.normal(0, 0.001, (rows, 16)).cumsum(axis=0)])
            np.savetxt(folder / f"{number}.csv", values, "%.5f", ",", header=header, comments="")
        ours, peer = (
            seconds(lambda f=folder: enose("import", f / "study", f)),
            seconds(lambda f=folder: python("-c", PEER, f)),
        )
        table.append((f"{files} x {rows:,} rows", f"{ours:.2f}", f"{peer:.2f}", f"{peer / ours:.2f}"))
    print_table(("Files of 17 columns", "E-nose, s", "pandas + h5py, s", "Ratio"), table)
