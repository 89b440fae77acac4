import subprocess

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QPushButton

from enose_gui.acquisition.messages import Readings
from enose_gui.folders import log_path
from enose_gui.palette import series_colour
from enose_gui.protocol import Protocol
from enose_gui.ui.measure.protocol_editor import ProtocolEditor
from enose_gui.ui.preferences import preferences
from helpers import enose_command, posix_only, short_protocol, simulator_rig, wait_for


def at_bench(user, study, protocol=None, speed="200×", **rig):
    study.remember(simulator_rig(**rig))
    study.remember(protocol or short_protocol())
    user.open(study)
    page = user.go("Measure")
    page.source_bar.speed.setCurrentText(speed)
    user.wait(lambda: user.bench.status.connected)
    return page


def button_named(parent, text):
    return next(button for button in parent.findChildren(QPushButton) if button.text().startswith(text))


def test_keys_work_from_a_text_field_and_no_label_carries_over(user, study):
    page = at_bench(user, study, injection="manual")
    user.type(page.form.label, "Mint")
    user.type(page.form.temperature, "21,5")
    user.press(Qt.Key.Key_F5)
    assert page.form.label.text() == "" and page.current_label.text() == "Mint"
    user.wait(lambda: page.phases.phase.text() == "Inject the sample")
    user.press(Qt.Key.Key_F7)
    user.press(Qt.Key.Key_F2)
    user.type(page.note, "door opened", enter=True)
    user.type(page.form.label, "Sage")
    user.press(Qt.Key.Key_F9)
    user.finish_cycle()
    (entry,) = study.listing().entries
    assert (entry.info.status, entry.info.details.label, entry.info.details.temperature_c) == ("complete", "Mint", 21.5)
    assert {"extend", "note", "inject"} <= {event.kind for event in entry.info.events}
    assert page.form.label.text() == "Sage"


def test_stop_is_on_every_page_and_offers_a_purge(user, study):
    page = at_bench(user, study, short_protocol(exposure=5000, clean=5000))
    user.click(page.start_button)
    user.wait(lambda: user.bench.status.cycle and user.bench.status.cycle.elapsed_s > 31)
    user.go("Train")
    user.click(user.window.side.stop_button)
    user.finish_cycle()
    assert "marked as interrupted" in user.told and not user.window.side.stop_button.isVisible()
    user.click(button_named(user.window.notices, "Purge"))
    user.wait(lambda: user.bench.status.purging and user.bench.status.outputs["pump"])
    assert [entry.info.status for entry in study.listing().entries] == ["interrupted"]


def test_while_idle_readings_arrive_and_outputs_switch_by_hand(user, study):
    page = at_bench(user, study)
    user.click(page.phases.lamps["pump"])
    user.wait(lambda: page.phases.lamps["pump"].text() == "Pump: on" and all(page.live.legend.values))
    assert user.bench.status.outputs == {"pump": True, "valve": False}


def test_a_one_sample_spike_is_drawn_zoom_holds_and_the_legend_hides_a_channel(user, study):
    live = at_bench(user, study).live
    user.bench.disconnect_rig()
    values = np.ones((11_000, 16), dtype=np.float32)
    values[5000, 3] = 4

    def pixels_of_channel_3():
        for _ in range(2):
            live.draw_frame()
        image = live.plot.grab().toImage()
        pixels = np.frombuffer(image.constBits(), np.uint32)
        return (pixels == QColor(series_colour(3)).rgb()).sum()

    live.take_readings(Readings(99, np.arange(11_000) / 100, values))
    assert pixels_of_channel_3() > live.plot.height() / 2
    view = live.plot.plots[0].vb
    view.setRange(xRange=(40, 60), padding=0)
    view.sigRangeChangedManually.emit((True, True))
    for frame in range(300):
        live.take_readings(Readings(99, np.array([110.0 + frame]), values[:1]))
        live.draw_frame()
        live.plot.repaint()
    assert view.viewRange()[0] == [40, 60]
    user.click(live.legend, live.legend.cell(3).topLeft().toPoint() + QPoint(5, 5))
    assert pixels_of_channel_3() == 0
    user.click(live.reset_zoom)
    live.quantity.setCurrentText("Resistance (kΩ)")
    live.arrangement.setCurrentIndex(1)
    live.draw_frame()
    assert len(live.plot.plots) == 16 and live.plot.plots[0].vb.viewRange()[1][0] == pytest.approx(40, abs=1)


def test_the_protocol_editor_names_a_mistake_and_saves_with_the_study(user, study):
    page = at_bench(user, study)
    user.click(page.protocol_button)
    editor = page.findChild(ProtocolEditor)
    editor.grid.fields[1][1].setValue(0)
    user.click(editor.ok)
    assert "duration_s" in editor.problem.text()
    editor.grid.fields[1][1].setValue(45)
    user.click(editor.ok)
    assert study.remembered(Protocol) == short_protocol(exposure=45) and page.phases.countdown.text() == "1:23"


@pytest.mark.parametrize(("choice", "status"), [("Finish", "complete"), ("Stop", "interrupted")])
def test_closing_mid_cycle_asks_whether_to_finish(user, study, choice, status):
    page = at_bench(user, study, short_protocol(wash=600))
    user.click(page.start_button)
    user.wait(lambda: user.bench.status.cycle and user.bench.status.cycle.elapsed_s > 0)
    for answer, closes in (("Keep", False), (choice, True)):
        QTimer.singleShot(0, lambda answer=answer: button_named(QApplication.activeModalWidget(), answer).click())
        assert user.window.close() == closes
    assert wait_for(lambda: study.listing().entries)[0].info.status == status


@posix_only
def test_the_real_program_starts_and_exits_cleanly(simulated):
    with subprocess.Popen(enose_command(simulated.folder), stderr=subprocess.PIPE, text=True) as program:
        wait_for(lambda: preferences().value("study") and log_path("instrument").exists())
        program.terminate()
        assert program.wait() == 0 and "Traceback" not in program.stderr.read()
    assert not log_path().exists()
