import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from enose_gui import api
from enose_gui.ui.sessions.import_dialog import ImportDialog
from enose_gui.ui.window import PAGES
from helpers import DATA, fill_study, needs_data


def test_a_newcomer_measures_labels_trains_and_classifies_in_the_demo(user):
    user.click(user.window.demo_button)
    user.settle()
    measure = user.go("Measure")
    assert user.window.side.simulated_badge.isVisible() and len(user.workspace.listing.entries) == 40
    measure.source_bar.speed.setCurrentText("Flat out")
    measure.source_bar.sample.setCurrentText("Mint")
    user.click(measure.start_button)
    user.finish_cycle()
    user.type(measure.current_label, "mint ", enter=True)
    user.settle()
    measured = user.workspace.listing.entries[-1]
    assert (measured.info.details.label, measured.info.samples) == ("Mint", 34_000)

    results = user.train().results
    assert len(results.validation.predictions) == 41 and results.validation.accuracy > 0.6
    assert "Simulated" in results.notes.text()
    user.click(results.confusion, results.confusion.cell(3, 3).center().toPoint())
    user.settle()
    assert [name for name, _ in results.curves.shown] == ["Mint"] * results.validation.confusion[3, 3]

    classify = user.go("Classify")
    user.click(classify.classify_button)
    user.settle()
    assert classify.result.prediction.label == "Mint" and "in the training set" in classify.result.answer.detail.text()
    classify.source_bar.sample.setCurrentText("Clean air")
    user.click(classify.measure_button)
    user.finish_cycle()
    assert classify.result.answer.headline.text() == "Unlike anything trained"
    assert user.workspace.listing.entries[-1].info.details.label == ""
    classify.result.confirm_label.setCurrentText("Basil")
    user.click(classify.result.confirm)
    user.settle()
    assert user.workspace.listing.entries[-1].info.details.label == "Basil"


@needs_data
@pytest.mark.parametrize(("name", "left_out"), [("fruit", "orange"), ("oils", "lavender")])
def test_real_recordings_import_train_and_a_replayed_run_that_was_left_out_is_named(user, study, name, left_out):
    user.open(study)
    sessions = user.go("Sessions")
    user.will_pick(DATA / name)
    sessions.importer.choose_folder()
    user.settle()
    user.click(sessions.findChild(ImportDialog).ok)
    user.settle()
    assert user.bench.source is None and not user.window.side.simulated_badge.isVisible()
    user.type(sessions.search, left_out)
    sessions.view.selectRow(3)
    user.click(sessions.editor.excluded)
    user.click(sessions.editor.save)
    user.settle()
    assert user.train().results.validation.accuracy > 0.85
    user.click(user.go("Sessions").replay)
    classify = user.go("Classify")
    classify.source_bar.speed.setCurrentText("Flat out")
    user.click(classify.measure_button)
    user.finish_cycle()
    assert classify.result.answer.headline.text() == left_out and not classify.result.prediction.in_training


def test_sessions_are_edited_in_bulk_deleted_and_brought_back(user, study):
    fill_study(study, each=3)
    user.open(study)
    page = user.go("Sessions")
    page.view.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    page.select([entry.path for entry in page.table.entries[:3]])
    user.type(page.editor.group, "lot 7", enter=True)
    user.settle()
    assert {(e.info.details.label, e.info.details.group) for e in study.listing().entries} == {
        ("A", ""),
        ("B", "lot 7"),
    }
    assert len(page.curves.shown) == 3
    user.click(page.delete)
    user.settle()
    assert page.table.rowCount() == 3
    for _ in range(2):
        user.click(page.undo)
        user.settle()
    assert page.table.rowCount() == 6 and study.listing().groups == []


def test_errors_show_as_notices_and_an_old_answer_does_not_stand(user, study, simulated):
    fill_study(study, "A")
    (study.folder / "broken.h5").write_bytes(b"rubbish")
    user.open(study)
    assert "broken.h5" in user.told
    user.train()
    assert "at least two classes" in user.told
    fill_study(study, "B")
    user.workspace.refresh()
    user.train()
    page = user.go("Classify")
    user.click(page.classify_button)
    user.settle()
    user.will_pick(simulated.listing().entries[0].path)
    user.click(page.file_button)
    user.settle()
    assert "simulated data" in user.told and not page.result.answer.isVisible()


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_every_page_paints_fits_a_small_screen_and_shows_markup_as_text(user, simulated, theme):
    clove = [entry.path for entry in simulated.listing().entries if entry.info.details.label == "Clove"]
    api.edit_sessions(simulated, clove, label="<h1>Clove</h1> & " + "very " * 40)
    user.window.set_theme(theme)
    user.open(simulated)
    user.train().options.fold.click()
    user.go("Classify").classify(clove[0])
    user.go("Sessions").view.selectAll()
    for name in PAGES:
        user.go(name)
        assert (user.window.grab().toImage().pixelColor(60, 500).lightness() < 128) == (theme == "Dark")
        needed = user.window.minimumSizeHint()
        assert needed.width() <= 1366 and needed.height() <= 700
    marked_up = [text for text in user.window.findChildren(QLabel) if "<h1>" in text.text()]
    assert marked_up and all(text.textFormat() == Qt.TextFormat.PlainText for text in marked_up)
