"""Cross-conformal prediction on 500 x 80 with 10 classes, beside MAPIE. One thread each.

Both train on the five features of 500 simulated sessions, and are scored on 200 others.
"""

import warnings
from functools import partial

import numpy as np
from mapie.classification import CrossConformalClassifier
from msgspec.structs import replace
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from benchmarks.common import print_table, seconds, simulated_study
from enose_gui import catalogue, jobs
from enose_gui.analysis.dataset import training_set
from enose_gui.analysis.fitting import fit
from enose_gui.analysis.recipe import Method, Recipe
from enose_gui.workflows.training import training_data


def quality(labels: np.ndarray, sets: np.ndarray, truth: np.ndarray) -> list[str]:
    sets[np.arange(len(truth)), labels] = True  # for both sides, a set holds its label
    covered = sets[np.arange(len(truth)), truth]
    return [f"{(labels == truth).mean():.1%}", f"{covered.mean():.1%}", f"{sets.sum(axis=1).mean():.2f}"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    lda, forest = (catalogue.load(Recipe, name) for name in ("lda", "random-forest"))
    everything = training_set(training_data(simulated_study(10, 70), forest, jobs.Job()))[0]
    everything = type(everything)(everything.values, everything.labels, everything.groups, everything.days * 0 - 1, 10)
    order = np.random.default_rng(0).permutation(700)
    train, test = everything.take(order[:500]), everything.take(order[500:])
    jobs.WORTH_PROCESSES_S = float("inf")
    threadpool_limits(1)
    rows = []
    for name, recipe, estimator in (
        ("500 trees", forest, RandomForestClassifier(500, random_state=0)),
        (
            "LDA, shrinkage 0.001",
            replace(forest, classifier=Method("lda", {"shrinkage": 0.001})),
            make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.001)),
        ),
        (
            "LDA, each side's automatic shrinkage",
            lda,
            make_pipeline(StandardScaler(), LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")),
        ),
    ):

        def mapie(estimator: object = estimator) -> CrossConformalClassifier:
            return CrossConformalClassifier(estimator, 0.9, cv=5, random_state=0).fit_conformalize(
                train.values, train.labels
            )

        ours, repeats = partial(fit, recipe, train, jobs.Job()), 1 if recipe is forest else 9
        fitted, theirs = ours().fitted, mapie()
        outcome, (labels, sets) = fitted(recipe, test.values), theirs.predict_set(test.values)
        for side, training, predicting, scores in (
            (
                "E-nose",
                ours,
                partial(fitted, recipe),
                quality(outcome.rankings[:, 0], outcome.p_values > 0.1, test.labels),
            ),
            ("MAPIE", mapie, theirs.predict_set, quality(labels, sets[:, :, 0], test.labels)),
        ):
            times_ms = 1000 * seconds(training, repeats), 1000 * seconds(partial(predicting, test.values[:1]), 15)
            rows.append((name, side, f"{times_ms[0]:.0f}", f"{times_ms[1]:.2f}", *scores))
    print_table(("Classifier", "", "Training, ms", "One prediction, ms", "Accuracy", "Coverage", "Set size"), rows)
