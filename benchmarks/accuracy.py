"""`auto` on the eight public studies' fixed folds, with the audit's verdict, beside the best peer for each."""

import statistics

from benchmarks.common import fixed_folds, print_table, public_study
from enose_gui import api
from enose_gui.analysis.intervals import wilson
from enose_gui.report.tables import span

# Published with the data: the best of SVM, random forest, extra trees, LDA, logistic regression and MiniRocket.
BEST_PEERS = {
    "dendrobium": ("LDA", 0.779),
    "drift": ("forest", 0.596),
    "wine": ("MiniRocket", 0.979),
    "beverages": ("MiniRocket", 0.341),
    "smellnet": ("MiniRocket", 0.833),
    "fruit": ("logistic", 1.0),
    "oils": ("MiniRocket", 0.965),
    "mixtures": ("MiniRocket", 0.966),
}

if __name__ == "__main__":
    rows, errors = [], []
    for name, (peer, score) in BEST_PEERS.items():
        v = api.evaluate(public_study(name), **fixed_folds(name))
        assert v.audit
        errors.append(1 - v.accuracy)
        flagged = ", ".join(check.name for check in v.audit.checks if check.flagged)
        without = "" if v.audit.without_levels is None else f"; {v.audit.without_levels:.1%} without levels"
        rows.append(
            (
                name,
                f"{v.accuracy:.1%} ({span(v.interval)})",
                f"{peer} {score:.1%} ({span(wilson(score, len(v.predictions)))})",
                f"{v.coverage:.1%}",
                f"{v.set_size:.2f}",
                f"{statistics.mean(p.answer == 'unknown' for p in v.predictions):.1%}",
                f"confounded: {flagged}{without}" if flagged else v.audit.verdict.split(":")[0].split(".")[0].lower(),
            )
        )
    print_table(("Study", "auto", "Best peer", "Coverage at 90%", "Set size", "Called unknown", "Audit"), rows)
    peers = statistics.mean(1 - score for _, score in BEST_PEERS.values())
    print(f"Mean error: {statistics.mean(errors):.1%}; the best peers': {peers:.1%}")
