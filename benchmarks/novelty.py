"""The share of a left-out class that is caught at 5% false alarms.

Each class is left out in turn, with one of the fixed folds. The other classes' samples in that fold
set each detector's threshold, pooled over the turns. The peers see the five features, standardised.
"""

import statistics
from functools import partial

import numpy as np
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import NearestNeighbors
from sklearn.svm import OneClassSVM

from benchmarks.common import print_table, public_study
from enose_gui import catalogue
from enose_gui.analysis.dataset import TrainingSet, training_set
from enose_gui.analysis.fitting import fit
from enose_gui.analysis.recipe import Recipe
from enose_gui.jobs import Job
from enose_gui.workflows.training import training_data

DETECTORS = ("E-nose", "Isolation forest", "One-class SVM", "Nearest neighbour")


def strangeness(recipe: Recipe, data: TrainingSet, task: tuple[np.ndarray, np.ndarray]) -> list[np.ndarray]:
    train, test = task
    five = np.nan_to_num(data.values[:, : 5 * data.sensors])
    five = (five - five[train].mean(axis=0)) / (five[train].std(axis=0) + 1e-12)
    forest, machine = IsolationForest(random_state=0).fit(five[train]), OneClassSVM(nu=0.05).fit(five[train])
    return [
        -fit(recipe, data.take(train), Job()).fitted(recipe, data.values[test]).novelty,
        -forest.score_samples(five[test]),
        -machine.decision_function(five[test]),
        NearestNeighbors(n_neighbors=1).fit(five[train]).kneighbors(five[test])[0][:, 0],
    ]


if __name__ == "__main__":
    recipe, rows, caught_by_study = catalogue.load(Recipe, "auto"), [], []
    for name in ("fruit", "oils", "mixtures", "smellnet"):
        data = training_data(public_study(name), recipe, Job())
        samples, folds = training_set(data)[0], np.unique(data.column("fold"), return_inverse=True)[1]
        turns = [
            (c, f) for c in range(samples.classes) for f in range(folds.max() + 1) if samples.classes < 20 or f == c % 6
        ]
        tasks = [
            (np.flatnonzero((folds != f) & (samples.labels != c)), np.flatnonzero((folds == f) | (samples.labels == c)))
            for c, f in turns
        ]
        scores = np.hstack(Job().map(partial(strangeness, recipe, samples), tasks, name))
        novel = np.concatenate([samples.labels[test] == c for (c, _), (_, test) in zip(turns, tasks, strict=True)])
        labels = np.concatenate([samples.labels[test] for _, test in tasks])

        def share_of_classes(flagged: np.ndarray, novel: np.ndarray = novel, labels: np.ndarray = labels) -> float:
            return statistics.mean(flagged[novel & (labels == c)].mean() for c in np.unique(labels))

        caught = [share_of_classes(own > np.quantile(own[~novel], 0.95, method="higher")) for own in scores]
        as_shipped = scores[0] >= -0.05
        caught_by_study.append(caught)
        rows.append(
            (
                name,
                *(f"{share:.0%}" for share in caught),
                f"{share_of_classes(as_shipped):.0%} at {as_shipped[~novel].mean():.1%}",
            )
        )
    rows.append(("Mean", *(f"{share:.0%}" for share in np.mean(caught_by_study, axis=0)), ""))
    print_table(("Study", *DETECTORS, "E-nose's own threshold: caught at false alarms"), rows)
