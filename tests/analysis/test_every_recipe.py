"""What must hold for every built-in recipe. Ensembles are made small, which changes nothing about leaks."""

import importlib.util
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from scipy.stats import binomtest

from enose_gui import api, catalogue
from enose_gui.analysis.comparison import margin_p_values, sign_flip_p
from enose_gui.analysis.recipe import Conformal, Method, Recipe
from enose_gui.analysis.schemes import Scheme
from enose_gui.analysis.validation import validate
from enose_gui.workflows.simulating import simulate_mixtures
from enose_gui.workflows.training import training_data, with_extras
from helpers import fill_study, make_session, smell, write_table


def small(name):
    recipe = catalogue.load(Recipe, name)
    if name == "xgboost" and not importlib.util.find_spec("xgboost"):
        pytest.skip("xgboost is an optional extra")
    if any(word in recipe.classifier.name for word in ("forest", "trees", "boost")):
        sweep = {"n_estimators": [3, 8]} if recipe.classifier.sweep else {}
        recipe = msgspec.structs.replace(recipe, classifier=Method(recipe.classifier.name, {"n_estimators": 8}, sweep))
    return msgspec.structs.replace(recipe, conformal=msgspec.structs.replace(recipe.conformal, members=3))


@pytest.fixture(scope="module")
def three_smells(tmp_path_factory):
    study = api.Study(tmp_path_factory.mktemp("smells"))
    fill_study(study, "ABC", 20)
    return study


def relabelled(data, labels):
    rows = [
        replace(row, metadata={"label": label, "half": str(place // 3 % 2)})
        for place, (row, label) in enumerate(zip(data.rows, labels, strict=True))
    ]
    return replace(data, rows=rows)


@pytest.mark.parametrize("name", catalogue.built_in(Recipe))
def test_it_learns_true_labels_scores_shuffled_ones_at_chance_and_never_sees_a_test_label(three_smells, name):
    recipe, job = small(name), api.Job()
    data = training_data(three_smells, recipe, job)
    data = data.take(np.lexsort((data.values[:, 0], data.column("label"))))
    labels, rng = np.array(data.column("label")), np.random.default_rng(0)
    halves = Scheme(test=("half", "1"))
    honest = validate(recipe, relabelled(data, labels), halves, job)
    assert honest.accuracy > 0.6
    changed = labels.copy()
    changed[honest.rows] = rng.permutation(labels[honest.rows])
    blind = validate(recipe, relabelled(data, changed), halves, job)
    assert [(p.label, p.p_values) for p in blind.predictions] == [(p.label, p.p_values) for p in honest.predictions]
    shuffled = validate(recipe, relabelled(data, rng.permutation(labels)), Scheme("half"), job)
    assert binomtest(shuffled.correct.sum(), 60, 1 / 3, "greater").pvalue > 0.005


@pytest.mark.parametrize("name", catalogue.built_in(Recipe))
def test_it_trains_on_two_sessions_a_class_and_survives_its_file(study, tmp_path, name):
    paths = fill_study(study, "ABC", 2)
    api.save_model(model := api.train(study, small(name)), tmp_path / "m.enose")
    loaded = api.load_model(tmp_path / "m.enose")
    assert loaded.warning == "" and np.isfinite(loaded.map.points).all()
    assert api.classify(loaded, paths[0]).predictions == api.classify(model, paths[0]).predictions


def noise_table(path, labels, signal=0.0, width=60):
    rng = np.random.default_rng(1)
    rows = [(label, *rng.normal(size=width) + signal * (label == "a")) for label in labels]
    return write_table(path, ["label", *(f"f{n}" for n in range(width))], rows)


def test_a_supervised_map_of_noise_does_not_look_separated(tmp_path):
    recipe = Recipe("lda", Method("mahalanobis"), reduction=Method("lda", {"shrinkage": 0.001}))
    model = api.train(noise_table(tmp_path / "t.csv", "abc" * 20), recipe)

    def share_between_classes(points):
        means = np.array([points[model.training.labels == c].mean(axis=0) for c in model.training.labels])
        return means.var(axis=0).sum() / points.var(axis=0).sum()

    assert share_between_classes(model.map.project(model.training.values)) > 0.9
    assert share_between_classes(model.map.points) < 0.2


def test_calibrating_each_class_covers_a_rare_one(tmp_path):
    table = noise_table(tmp_path / "t.csv", "a" * 360 + "b" * 40, signal=0.5, width=3)

    def coverage_of_b(by_class):
        result = api.evaluate(table, Recipe("r", Method("lda"), conformal=Conformal(by_class=by_class)))
        return np.mean(["b" in p.set for p in result.predictions if p.truth == "b"])

    assert coverage_of_b(False) < 0.5 and coverage_of_b(True) >= 0.85


@pytest.mark.parametrize("method", ["cross", "inductive", "aggregated", "simple"])
def test_exact_sets_miss_no_more_often_than_the_significance(tmp_path, method):
    table = noise_table(tmp_path / "t.csv", "abc" * 150, signal=1, width=4)
    errors, sizes = api.evaluate(table, Recipe("r", Method("lda"), conformal=Conformal(method))).calibration
    assert errors[10] < 0.14 and errors[30] < 0.36 and (sizes[0], sizes[-1]) == (3, 0)


def test_the_margin_test_is_mcnemars_and_tells_a_real_lead_from_none(tmp_path):
    assert sign_flip_p(np.array([1.0] * 12 + [-1] * 4 + [0] * 30)) == pytest.approx(binomtest(4, 16).pvalue, abs=0.01)
    table = noise_table(tmp_path / "t.csv", "ab" * 60, signal=0.8, width=20)
    useless = Recipe("useless", Method("svm", {"gamma": 1000.0}))
    results = [api.evaluate(table, recipe) for recipe in ("lda", "lda", useless)]
    leader, twin, poor = margin_p_values(results)
    assert (leader, twin) == (None, 1) and poor < 0.01


def test_each_kind_of_split(simulated):
    assert "10-fold" in api.evaluate(simulated, "lda", split="stratified").method
    assert "4 values of 'day'" in api.evaluate(simulated, "lda", split="day").method
    late = api.evaluate(simulated, "lda", split="early-late")
    assert [p.path for p in late.predictions] == [entry.path for entry in simulated.listing().entries[-9:]]
    with pytest.raises(api.EnoseError, match="no groups"):
        api.evaluate(simulated, "lda", split="grouped")


def test_the_model_says_what_it_swept_screened_and_leans_on(study):
    rng = np.random.default_rng(0)
    for number in range(30):
        signal = smell(1, rng)
        signal[20:, 2] += 8 * (number % 2)
        odd = study.add(make_session(signal * (1 + (number == 29)), "AB"[number % 2]))
    insights = api.train(study, small("dtw-extra-trees-sweep")).card.insights
    assert insights.screened_out[str(odd)] == 1 and list(insights.tried) == ["n_estimators = 3", "n_estimators = 8"]
    importance = with_extras(api.train(study, "lda"), api.Job()).card.insights.importance
    assert max(importance, key=importance.get) == "S3"


def test_a_confirmed_label_joins_a_model_without_its_old_sessions(study):
    old = fill_study(study)
    model = api.train(study)
    for path in old:
        path.unlink()
    new, other = fill_study(study, "C", 2)
    grown = api.add_to_model(model, new)
    assert len(grown.card.samples) == 17 and api.classify(grown, other).predictions[0].label == "C"
    assert len(api.add_to_model(grown, new).card.samples) == 17


def test_the_mixture_scenario_has_the_papers_design_and_is_scored_by_gas(study):
    simulate_mixtures(study, per_class=2)
    listing = study.listing()
    info = listing.entries[0].info
    assert (len(listing.labels), len(info.rig.channels), info.rate_hz, info.samples) == (30, 8, 50, 15_000)
    result = api.evaluate(study, "lda")
    assert set(result.per_gas) == {"Et", "Me", "CO"} and all(
        level >= result.accuracy for _, level in result.per_gas.values()
    )
