import numpy as np
import pytest
from crepes import ConformalClassifier

from enose_gui.analysis.conformal import Calibration, calibration_splits, highest_confidence, p_values
from enose_gui.analysis.dataset import TrainingSet
from enose_gui.analysis.recipe import Conformal


def test_pooled_and_averaged_p_values_match_a_case_worked_by_hand():
    def member(*own_probabilities):
        scores = np.log([[p, 1 - p] for p in own_probabilities])
        return Calibration.of(scores, np.zeros(len(scores), dtype=int))

    members = [member(0.9, 0.6, 0.2), member(0.8)]
    scores = [np.log([[0.6, 0.4]]), np.log([[0.95, 0.05]])]
    # As strange or stranger: class 0 has 2 of 3 and 1 of 1; class 1 has 1 of 3 and 0 of 1.
    np.testing.assert_allclose(p_values(Conformal("cross"), members, scores), [[4 / 5, 2 / 5]])
    np.testing.assert_allclose(p_values(Conformal("aggregated"), members, scores), [[(3 / 4 + 1) / 2, 1 / 2]])
    assert highest_confidence(Conformal("cross"), members, 2) == pytest.approx(4 / 5)


def test_one_members_p_values_are_those_of_crepes():
    rng = np.random.default_rng(0)
    held_out, new, labels = rng.dirichlet(np.ones(4), 80), rng.dirichlet(np.ones(4), 30), rng.integers(4, size=80)
    reference = ConformalClassifier().fit(1 - held_out[np.arange(80), labels]).predict_p(1 - new, smoothing=False)
    np.testing.assert_allclose(
        p_values(Conformal(), [Calibration.of(np.log(held_out), labels)], [np.log(new)]), reference
    )


@pytest.mark.parametrize("method", ["cross", "aggregated"])
def test_no_member_calibrates_on_a_group_that_it_trained_on_or_loses_a_class(method):
    groups = np.arange(60) // 3
    labels = np.where(groups == 0, 2, groups % 2)
    data = TrainingSet(np.zeros((60, 1)), labels, groups, np.full(60, -1), 3)
    splits = calibration_splits(Conformal(method), data, seed=0)
    assert len(splits) == 5
    for split in splits:
        assert not set(groups[split.train]) & set(groups[split.test])
        assert set(labels[split.train]) == {0, 1, 2}
