import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import parametrize_with_checks

from enose_gui.analysis.discriminant import Scatter
from enose_gui.analysis.methods import freezing
from enose_gui.analysis.methods.classifiers import AutoClassifier, ShrunkLDA


def problem(classes, rows=90, columns=8):
    x, y = make_classification(rows + 40, columns, n_informative=5, n_classes=classes, random_state=0)
    return x[:rows], y[:rows], x[rows:]


@pytest.mark.parametrize("columns", [8, 200])
def test_shrunk_lda_agrees_with_scikit_learn_also_with_more_features_than_samples(columns):
    x, y, new = problem(3, columns=columns)
    reference = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.1).fit(x, y)
    np.testing.assert_allclose(ShrunkLDA(0.1).fit(x, y).predict_proba(new), reference.predict_proba(new), atol=1e-8)


def test_leave_one_out_scores_equal_really_leaving_each_out():
    x, y, _ = problem(3, rows=30)
    scatter, shrinkage = Scatter(x, y), 0.2
    for row in range(30):
        rest, labels = np.delete(x, row, axis=0), np.delete(y, row)
        means = np.array([rest[labels == c].mean(axis=0) for c in range(3)])
        residuals = rest - means[labels]
        covariance = (1 - shrinkage) * residuals.T @ residuals / 30 + shrinkage * scatter.mean_variance * np.eye(8)
        distances = [(x[row] - mean) @ np.linalg.solve(covariance, x[row] - mean) for mean in means]
        expected = np.log(np.bincount(y) / 30) - np.array(distances) / 2
        np.testing.assert_allclose(scatter.left_out_scores(shrinkage)[row], expected)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("kernel", ["rbf", "sigmoid", "poly", "linear"])
def test_a_frozen_svm_has_scikit_learns_margins(classes, kernel):
    x, y, new = problem(classes)
    machine = SVC(kernel=kernel, decision_function_shape="ovo").fit(x, y)
    kernel_stage, pairwise = freezing.support_vector_machine(machine).stages
    margins = pairwise.margins(kernel_stage(new))[:, *np.triu_indices(classes, 1)]
    expected = machine.decision_function(new)
    np.testing.assert_allclose(margins, -expected[:, None] if classes == 2 else expected, atol=1e-8)


@pytest.mark.parametrize("depth", [None, 2])
def test_a_frozen_forest_has_scikit_learns_votes(depth):
    x, y, new = problem(4)
    forest = RandomForestClassifier(20, max_depth=depth, random_state=0).fit(x, y)
    np.testing.assert_allclose(freezing.forest(forest).stages[0](new) / 20, forest.predict_proba(new))


@parametrize_with_checks([ShrunkLDA(), AutoClassifier()])
def test_estimators_pass_scikit_learns_checks(estimator, check):
    check(estimator)
