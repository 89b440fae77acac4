import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from enose_gui import api
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.folds import make_folds
from enose_gui.analysis.intervals import accuracy_interval
from helpers import DATA, needs_data, write_table


@given(st.integers(0, 10_000), st.integers(2, 5), st.integers(2, 40), st.integers(1, 12))
def test_folds_test_each_row_once_and_never_split_a_group_or_a_held_out_day(seed, classes, group_count, day_count):
    rng = np.random.default_rng(seed)
    groups = np.sort(rng.integers(group_count, size=80))
    days = rng.integers(-1, day_count, size=group_count)[groups] if seed % 2 else np.arange(80) * day_count // 80
    data = TrainingSet(np.zeros((80, 1)), rng.integers(classes, size=group_count)[groups], groups, days, classes)
    folds, by_day = make_folds(data, 5, 0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(80))
    for fold in folds:
        assert not set(groups[fold.train]) & set(groups[fold.test])
        if by_day:
            assert set(days[fold.train]) & set(days[fold.test]) <= {-1}
            assert set(data.labels[fold.train]) == set(data.labels)


def test_the_interval_is_wilsons_and_widens_when_groups_succeed_or_fail_together():
    correct = np.repeat([1, 1, 1, 0, 1, 1, 0, 1, 1, 1], 10)
    alone = accuracy_interval(correct, np.arange(100))
    np.testing.assert_allclose(alone, binomtest(80, 100).proportion_ci(method="wilson"), atol=1e-6)
    np.testing.assert_allclose(
        accuracy_interval(correct, np.arange(100) // 10), binomtest(8, 10).proportion_ci(method="wilson"), atol=1e-6
    )


def bottles(path, with_groups):
    """The label is random for each bottle; the features only tell the bottle."""
    rng = np.random.default_rng(0)
    marks = rng.normal(size=(40, 30))
    rows = [
        ("ab"[b % 2], f"bottle {b}" * with_groups, *marks[b] + rng.normal(0, 0.05, 30))
        for b in range(40)
        for _ in range(4)
    ]
    return write_table(path, ["label", "group", *(f"f{n}" for n in range(30))], rows)


def test_groups_remove_the_flattery_of_repeated_samples(tmp_path):
    assert api.evaluate(bottles(tmp_path / "t.csv", False), "svm").accuracy > 0.95
    assert api.evaluate(bottles(tmp_path / "t.csv", True), "svm").accuracy < 0.7


def test_a_split_column_that_cuts_through_a_group_does_not_leak(tmp_path):
    lines = bottles(tmp_path / "t.csv", True).read_text().splitlines()
    parts = ["part", *("test" if n % 4 == 0 and n < 100 else "train" for n in range(160))]
    (tmp_path / "t.csv").write_text("\n".join(map(",".join, zip(parts, lines, strict=True))))
    result = api.evaluate(tmp_path / "t.csv", "svm", test=("Part", "TEST"))
    assert len(result.predictions) == 25 and result.accuracy < 0.8 and "75 samples" in result.notes[0]


def test_missing_values_are_not_a_feature(tmp_path):
    rng = np.random.default_rng(0)
    rows = [("ab"[n % 2], rng.normal(), rng.normal() if n % 2 else "") for n in range(100)]
    assert api.evaluate(write_table(tmp_path / "t.csv", ["label", "f1", "f2"], rows), "svm").accuracy < 0.65


def test_days_are_held_out_where_the_classes_allow_and_the_score_says_when_not(simulated, tmp_path):
    assert "whole days" in api.evaluate(simulated).method
    rows = [("ab"[n % 2], f"2026-01-0{1 + n % 2}", n % 2 + n / 100) for n in range(20)]
    assert (
        "Days were not held out" in api.evaluate(write_table(tmp_path / "t.csv", ["label", "day", "f"], rows)).notes[0]
    )


@needs_data
def test_lda_on_dendrobium_reaches_77_percent_with_valid_sets():
    result = api.evaluate(DATA / "dendrobium" / "table.csv", "lda", split_by="fold")
    assert len(result.predictions) == 480 and result.accuracy >= 0.77 and result.coverage >= 0.87
