"""Drift: train on the first batch, then add one labelled sample a class from each later one, in order."""

import statistics
from functools import partial

import numpy as np

from benchmarks.common import print_table, public_study
from enose_gui import catalogue
from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.model import train_model
from enose_gui.analysis.recipe import Recipe
from enose_gui.jobs import Job
from enose_gui.workflows.training import training_data

DRAWS = 8


def accuracy(recipe: Recipe, data: Dataset, column: str, seed: int) -> float:
    """As `enose update` does, it fits again with the new samples. They are not scored."""
    rng, batches, labels = np.random.default_rng(seed), np.array(data.column(column)), np.array(data.column("label"))
    first, *later = sorted(set(batches))
    known, right = list(np.flatnonzero(batches == first)), []
    for batch in later:
        rows = np.flatnonzero(batches == batch)
        known += [rng.choice(rows[labels[rows] == label]) for label in np.unique(labels[rows])]
        answers = train_model(recipe, data.take(known), Job()).predict(data.take(np.setdiff1d(rows, known)))
        right += [answer.label == answer.truth for answer in answers]
    return statistics.mean(right)


if __name__ == "__main__":
    auto, rows = catalogue.load(Recipe, "auto"), []
    for name, column in (("drift", "batch"), ("beverages", "day")):
        scores = Job().map(
            partial(accuracy, auto, training_data(public_study(name), auto, Job()), column),
            range(100, 100 + DRAWS),
            name,
        )
        rows.append((name, f"{statistics.mean(scores):.1%}", f"{min(scores):.1%} to {max(scores):.1%}"))
    print_table(("Study", f"Mean of {DRAWS} draws", "Range"), rows)
