import numpy as np
import pytest
import scipy.linalg
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import make_circles, make_classification
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.dtw import dtw_distances
from enose_gui.analysis.features import describe
from enose_gui.analysis.methods.classifiers import Mahalanobis
from enose_gui.analysis.methods.learner import fit_method
from enose_gui.analysis.methods.reductions import FisherLDA, KernelDiscriminant, PCAThenLDA, ScatterDifference, SharePCA
from enose_gui.analysis.methods.registry import CLASSIFIERS
from enose_gui.analysis.preparation import prepare
from enose_gui.analysis.recipe import Features, Method, Preprocessing, Recipe, Screening
from enose_gui.analysis.screening import most_typical
from enose_gui.analysis.stages import Vote, log_sum_exp
from enose_gui.mixtures import components_of, per_gas
from helpers import make_session

X, Y = make_classification(90, 6, n_informative=5, n_redundant=0, n_classes=3, random_state=0)


def same_axes(one, other):
    correlations = [np.corrcoef(one[:, axis], other[:, axis])[0, 1] for axis in range(one.shape[1])]
    np.testing.assert_allclose(np.abs(correlations), 1, atol=1e-5)


@parametrize_with_checks(
    [SharePCA(), FisherLDA(), PCAThenLDA(), KernelDiscriminant(), ScatterDifference(), Mahalanobis()]
)
def test_estimators_pass_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("ours", "reference"), [(SharePCA(0.9), PCA(0.9)), (FisherLDA(1e-9), LinearDiscriminantAnalysis(solver="eigen"))]
)
def test_pca_and_lda_have_scikit_learns_axes_and_shares(ours, reference):
    same_axes(ours.fit_transform(X, Y), reference.fit_transform(X, Y))
    np.testing.assert_allclose(ours.explained_variance_ratio_, reference.explained_variance_ratio_, atol=1e-6)


def test_kda_solves_the_textbook_eigenproblem():
    kernel = (X[:, :3] @ X[:, :3].T / 3 + 10) ** 2
    means = np.array([kernel[c == Y].mean(axis=0) for c in Y])
    between, within = means - kernel.mean(axis=0), kernel - means
    vectors = scipy.linalg.eigh(between.T @ between, within.T @ within + 1e-5 * np.eye(90))[1]
    same_axes(KernelDiscriminant(10, 2, 1e-10).fit_transform(X[:, :3], Y), kernel @ vectors[:, ::-1][:, :2])


def test_kda_separates_rings_that_lda_cannot():
    x, y = make_circles(200, noise=0.05, factor=0.5, random_state=0)
    kda, lda = (make_pipeline(r, Mahalanobis()).fit(x[:100], y[:100]) for r in (KernelDiscriminant(), FisherLDA()))
    assert kda.score(x[100:], y[100:]) > 0.95 and lda.score(x[100:], y[100:]) < 0.7


def test_the_scatter_difference_form_follows_equations_2_3_and_9():
    means = np.array([X[c == Y].mean(axis=0) for c in range(3)])
    between = sum(np.outer(m - means.mean(axis=0), m - means.mean(axis=0)) for m in means)
    within = sum(np.outer(x - means[y], x - means[y]) for x, y in zip(X, Y, strict=True))
    k = np.mean([(a @ b / 6 + 0.1) ** 1 for i, a in enumerate(X) for b in X[:i]])
    same_axes(
        ScatterDifference(0.1, 1).fit_transform(X, Y), X @ np.linalg.eigh(between - k * within)[1][:, ::-1][:, :2]
    )


@pytest.mark.parametrize("reduction", [KernelDiscriminant(), ScatterDifference(), FisherLDA(), PCAThenLDA()])
def test_singular_scatter_and_more_features_than_samples(reduction):
    rng, labels = np.random.default_rng(0), np.arange(24) % 3
    wide = np.repeat(rng.normal(size=(3, 40))[labels] + rng.normal(0, 0.2, (24, 40)), 2, axis=1)
    assert make_pipeline(reduction, Mahalanobis()).fit(wide[:12], labels[:12]).score(wide[12:], labels[12:]) == 1


def test_mahalanobis_gives_a_wide_class_the_benefit_of_its_spread():
    x = np.array([[-0.1], [0.1]] * 20 + [[7.0], [13.0]] * 20)
    assert Mahalanobis().fit(x, [0] * 40 + [1] * 40).predict([[0.3], [3.0]]).tolist() == [0, 1]


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", ["neural-network", "gradient-boosting", "xgboost"])
def test_frozen_classifiers_give_their_librarys_probabilities(name, classes):
    if name == "xgboost":
        pytest.importorskip("xgboost")
    stage, estimator = fit_method(CLASSIFIERS, Method(name), X[:60], Y[:60] % classes, 0)
    scores = stage(X)
    np.testing.assert_allclose(np.exp(scores - log_sum_exp(scores)), estimator.predict_proba(X), atol=1e-5)


def test_the_kernel_papers_features_on_a_ramp():
    names = ("steady-state", "mean", "standard-deviation", "variance", "differential")
    level = np.concatenate([np.zeros(10), np.arange(121.0), np.zeros(30)])
    session = make_session(level[:, None] + 1, phases=(("baseline", 0, 10), ("exposure", 10, 131), ("clean", 131, 161)))
    np.testing.assert_allclose(describe(session, Features(names)).values, [51, 60, 1220**0.5, 1220, 1], rtol=1e-5)
    assert describe(session, Features(names[:1], steady_state_s=(100, 110))).values == pytest.approx(105)


def plain_dtw(x, y, band):
    cells, along = {(-1, -1): (0.0, 0)}, (len(x) - 1) / max(len(x) + len(y) - 2, 1)
    for i in range(len(x)):
        for j in range(len(y)):
            if band == 1 or abs(i - (i + j) * along) <= max(band * max(len(x), len(y)) / 2, 1) + 1e-9:
                earlier = [cells[cell] for cell in ((i - 1, j - 1), (i - 1, j), (i, j - 1)) if cell in cells]
                total, steps = min(earlier)
                cells[i, j] = (total + np.linalg.norm(x[i] - y[j]), steps + 1)
    total, steps = cells[len(x) - 1, len(y) - 1]
    return total / steps


@given(st.integers(1, 30), st.integers(1, 30), st.integers(2, 9), st.sampled_from([1, 0.3, 0.05]), st.integers(0, 99))
def test_dtw_matches_a_plain_table(n, m, channels, band, seed):
    x, y = np.split(np.random.default_rng(seed).normal(size=(n + m, channels)), [n])
    assert dtw_distances([x, y], band)[0, 1] == pytest.approx(plain_dtw(x, y, band), rel=1e-5)


def test_dtw_forgives_a_delay_by_hand():
    x, y = np.array([[0.0], [3], [3], [0]]), np.array([[0.0], [0], [3], [1]])
    assert dtw_distances([x, y])[0, 1] == pytest.approx(1 / 5)


def as_sessions(values, labels, sensors):
    return TrainingSet(values, labels, np.arange(len(values)), np.full(len(values), -1), 2, sensors)


def test_screening_drops_the_odd_ones_of_each_class():
    values = np.array([0, 0.1, 5, 0.2, 9, 9.1, 9.2, 2])[:, None] + np.zeros(4)
    data, features = as_sessions(values, np.repeat([0, 1], 4), 1), Features(("time-points",), points=4)
    assert most_typical(data, features, Screening(num=3)).tolist() == [0, 1, 3, 4, 5, 6]
    assert len(most_typical(data, features, Screening(share=0.5))) == 4


def test_eight_sensors_give_56_pair_features_that_are_finite_at_zero():
    recipe = Recipe(
        "", Method("lda"), "", Features(("time-points",), points=3), Preprocessing("none", pairs=True, vote=True)
    )
    values = np.random.default_rng(0).uniform(1, 2, (4, 24))
    values[1] = 0
    _, matrix, labels = prepare(recipe, as_sessions(values, np.arange(4) % 2, 8))
    assert matrix.shape == (12, 56) and np.isfinite(matrix).all() and labels.tolist()[:6] == [0, 0, 0, 1, 1, 1]
    np.testing.assert_allclose(
        matrix[1, [0, 28]], [values[0, 1] - values[0, 4], values[0, 1] / values[0, 4]], rtol=1e-3
    )


def test_the_majority_of_time_points_wins_over_one_very_sure_point():
    assert Vote(3)(np.log([[0.51, 0.49], [0.51, 0.49], [0.001, 0.999]])).argmax() == 0


def test_mixtures_are_scored_gas_by_gas():
    assert components_of("Et_H_Me_n") == {"Et": "high"} and components_of("CS2+H2S") == {
        "CS2": "present",
        "H2S": "present",
    }
    components = {name: components_of(name) for name in ("a:low + b:high", "a:high", "b:high")}
    scores = per_gas(["a:low + b:high", "b:high"], ["a:high", "b:high"], components)
    assert scores == {"a": (1.0, 0.5), "b": (0.5, 0.5)}
