import csv

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton

from enose_gui import api
from enose_gui.ui.measure.plan_dialog import PlanDialog
from enose_gui.ui.window import MainWindow
from helpers import short_protocol


def test_a_plan_is_followed_with_one_key_through_a_failure_a_skip_a_repeat_and_a_restart(user, study):
    study.remember(short_protocol(wash=360))
    user.open(study)
    page = user.go("Measure")
    page.source_bar.speed.setCurrentText("Flat out")
    user.click(page.plan_button)
    dialog = page.findChild(PlanDialog)
    dialog.grid.set_rows([["Mint", "lot 1", 2], ["Sage", "", 1]])
    assert "5 vials over 1 day" in dialog.estimate.text()
    user.click(dialog.ok)
    user.window.activateWindow()

    def run():
        vial = page.plan.vial
        user.press(Qt.Key.Key_F5)
        assert page.plan.vial != vial
        user.finish_cycle()
        details = user.workspace.listing.entries[-1].info.details
        assert (details.label, details.group, details.role) == (vial.label, vial.group, vial.role)
        return vial

    assert run().role == "reference" and page.quality.text() == "Pass"
    while page.plan.vial.role == "blank":
        user.click(page.plan.skip)
    page.source_bar.sample.setCurrentText("Clean air")
    failed = run()
    assert page.quality.text() == "Fail" and "no response" in user.told and "1 of 5 done" in page.plan.progress.text()
    page.source_bar.sample.setCurrentIndex(0)
    user.click(page.plan.repeat)
    assert page.plan.vial.label == failed.label and run().number == 6
    expected = page.plan.vial
    user.open(study)
    assert page.plan.vial == expected and "2 of 6 done" in page.plan.progress.text()


def test_the_operator_view_has_one_button_logs_each_answer_and_comes_back_after_a_restart(user, simulated, tmp_path):
    api.save_model(api.train(simulated, "lda"), model := tmp_path / "herbs.enose")
    simulated.remember(short_protocol(exposure=77))
    user.open(simulated)
    user.go("Measure").source_bar.speed.setCurrentText("Flat out")
    classify = user.go("Classify")
    classify.models.show_models(model)
    user.settle()
    user.click(classify.operate_button)
    user.settle()
    page = user.window.page("Operator")
    shown = {b.text() for b in user.window.findChildren(QAbstractButton) if b.isVisible()}
    assert shown == {"Measure and classify (F5)", "Export the log…", "Leave view…"}
    user.type(page.sample, "=lot 9")
    user.click(page.measure_button)
    user.finish_cycle()
    assert page.answer.isVisible() and page.log.rowCount() == 1
    user.will_pick(tmp_path / "log.csv")
    user.click(page.export)
    (row,) = csv.DictReader((tmp_path / "log.csv").read_text("utf-8-sig").splitlines())
    measured = simulated.listing().entries[-1]
    assert (row["sample"], row["model"], row["session_id"]) == ("'=lot 9", "herbs.enose", measured.info.id)
    assert measured.info.protocol.phases[1].duration_s == 20 and measured.info.details.label == ""
    user.window.leave(finish=False)
    again = MainWindow()
    again.open_study(simulated.folder)
    user.wait(lambda: again.current == "Operator" and again.page("Operator").measure_button.isEnabled())
    again.leave(finish=False)
    again.deleteLater()


def test_one_click_writes_the_report_and_a_result_sheet(user, simulated, tmp_path):
    user.open(simulated)
    page = user.go("Train")
    page.options.recipe_box.setCurrentText("lda")
    page.options.mask_sensors(["S3-TGS813"])
    assert "masking" in user.train().results.notes.text()
    user.click(page.report_button)
    user.settle()
    assert len(list(simulated.folder.glob("reports/*/report.html"))) == 1
    classify = user.go("Classify")
    user.click(classify.classify_button)
    user.settle()
    user.will_pick(tmp_path / "result.html")
    user.click(classify.result.sheet_button)
    user.settle()
    assert classify.result.answer.headline.text() in (tmp_path / "result.html").read_text("utf-8")
