"""Each built-in recipe's accuracy on the public studies' fixed folds."""

import statistics

from benchmarks.common import PUBLIC_STUDIES, fixed_folds, print_table, public_study
from enose_gui import api, catalogue
from enose_gui.analysis.recipe import Recipe

if __name__ == "__main__":
    rows = []
    for recipe in catalogue.built_in(Recipe):
        scores = [
            100 * api.evaluate(public_study(name), recipe, **fixed_folds(name)).accuracy for name in PUBLIC_STUDIES
        ]
        rows.append((recipe, *(f"{score:.1f}" for score in (*scores, statistics.mean(scores)))))
    print_table(("Recipe", *PUBLIC_STUDIES, "Mean"), rows)
