import pytest
from PySide6.QtCore import Qt

from enose_gui import api
from enose_gui.ui.train.recipe_editor import RecipeEditor
from helpers import SHORT, short_protocol


def test_a_recipe_is_made_in_the_editor_compared_and_used_by_name(user, simulated):
    user.open(simulated)
    page = user.go("Train")
    options = page.options
    user.click(options.fold)
    options.recipe_box.setCurrentText("pca")
    user.click(options.edit_button)
    editor = page.findChild(RecipeEditor)
    editor.steady_state.setRegion((10, 500))
    assert editor.value().features.steady_state_s == pytest.approx((10, SHORT["exposure"]), abs=0.11)
    editor.steady_state.setRegion((10, 15))
    editor.reduction.name.setCurrentText("kda")
    user.type(editor.reduction.options, "c = 10 d = 3")
    user.click(editor.ok)
    assert "Write options like this" in editor.problem.text()
    user.type(editor.reduction.options, "c = 10, d = [2, 3]")
    user.click(editor.ok)
    options.rivals.findItems("lda", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    options.split.setCurrentText("Each day in turn")
    results = user.train().results
    for tab in range(results.tabs.count()):
        results.tabs.setCurrentIndex(tab)
        user.window.grab()
    table = results.comparison.scores.table
    assert [table.item(row, 0).text() for row in range(table.rowCount())] == ["my-pca", "lda"]
    assert results.choices.table.rowCount() == 2 and results.importance.table.rowCount() == 16
    again = api.evaluate(simulated, "my-pca", split="day")
    assert again.accuracy == results.validation.accuracy and again.recipe.features.steady_state_s == (10, 15)


def test_one_click_confirms_a_label_and_adds_it_to_the_model(user, simulated):
    api.measure(simulated, sample="Clove", speed=0)
    user.open(simulated)
    user.train()
    page = user.go("Classify")
    user.click(page.classify_button)
    user.settle()
    user.click(page.result.confirm_and_add)
    user.settle()
    assert len(page.models.model.card.samples) == 37 and page.models.box.count() == 2


def test_the_audit_trade_offs_drift_and_early_answers_in_the_window(user, study):
    api.simulate(study, 2, 8, "blocked", protocol=short_protocol())
    user.open(study)
    page = user.train()
    assert "Without absolute sensor levels" in page.results.verdict.text()
    page.results.tabs.setCurrentWidget(page.trade_offs)
    user.click(page.trade_offs.work_out)
    user.settle()
    assert [point.x for point in page.trade_offs.found.by_sensors] == [1, 2, 4, 8, 16]
    sessions = user.go("Sessions")
    sessions.plots.setCurrentIndex(1)
    user.settle()
    assert len(sessions.drift.baselines.items) == 16 and "reference" in sessions.drift.words.text()
    classify = user.go("Classify")
    user.click(classify.measure_button)
    user.finish_cycle()
    assert [glimpse.share for glimpse in classify.early.glimpses] == [0.25, 0.5, 0.75] and classify.result.prediction
