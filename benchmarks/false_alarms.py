"""How often the audit flags simulated studies of 4 classes x 10: randomised ones, and blocked ones."""

import shutil

from msgspec.structs import replace

from benchmarks.common import FOLDER, print_table
from enose_drivers.rig import Rig
from enose_gui import api, catalogue
from enose_gui.analysis.intervals import wilson
from enose_gui.report.tables import span


def is_flagged(task: tuple[str, int]) -> bool:
    study = FOLDER / "audit-{}-{}".format(*task)
    api.simulate(study, 4, 10, *task, rig=replace(catalogue.load(Rig, "simulator"), rate_hz=1.0))
    flagged = api.audit(study, "lda").confounded
    shutil.rmtree(study)
    return flagged


if __name__ == "__main__":
    rows = []
    for order, count in (("random", 100), ("blocked", 10)):
        share = sum(api.Job().map(is_flagged, [(order, seed) for seed in range(count)], order)) / count
        rows.append((order, count, f"{share:.0%}", span(wilson(share, count))))
    print_table(("Order", "Seeds", "Flagged", "95% interval"), rows)
