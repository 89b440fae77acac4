"""The quality rules on simulated faults, on good simulated cycles, and on the public recordings."""

from collections import Counter

from benchmarks.common import print_table, public_study
from enose_gui import api
from enose_gui.response.quality import checked
from tests.simulated_faults import FAULTS, cycle_with

SEEDS = range(100, 130)


def findings(task: tuple[str | None, int, str]) -> str:
    return " ".join(finding.text for finding in checked(cycle_with(*task)).info.quality if finding.level != "pass")


if __name__ == "__main__":
    tasks = [(fault, seed, "sample") for fault in FAULTS for seed in SEEDS]
    caught = Counter(
        task[0] for task, text in zip(tasks, api.Job().map(findings, tasks, ""), strict=True) if FAULTS[task[0]] in text
    )
    good = api.Job().map(
        findings, [(None, seed, "blank" if seed % 5 == 0 else "sample") for seed in range(200, 500)], ""
    )
    print(f"Faults caught with the right reason: {caught.total()} of {len(tasks)}")
    print("Missed:", {fault: len(SEEDS) - caught[fault] for fault in FAULTS if caught[fault] < len(SEEDS)} or "none")
    print(f"Good cycles with any warning: {sum(map(bool, good))} of {len(good)}\n")
    rows = []
    for name in ("wine", "beverages", "smellnet", "fruit", "oils", "mixtures"):
        levels = Counter(entry.info.quality_level for entry in api.Study(public_study(name)).listing().entries)
        rows.append((name, levels["pass"], levels["warn"], levels["fail"]))
    print_table(("Study", "Pass", "Warn", "Fail"), rows)
