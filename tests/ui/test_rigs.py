import os
import signal

from enose_drivers.rig import Rig
from enose_gui.ui.rig_setup.dialog import RigDialog
from helpers import brief_protocol, ni_rig, wait_for


def test_a_board_is_found_described_tested_checked_and_measured_with(user, study, line_board):
    board, climate = (
        line_board(lambda n: f"mq3={500 + n % 2},mq7={300 + n % 3}\n"),
        line_board(lambda n: "temp=21,rh=40\n"),
    )
    study.remember(brief_protocol())
    user.open(study)
    page = user.go("Measure")
    page.source_bar.edit_rig()
    dialog = page.findChild(RigDialog)
    user.settle()
    dialog.devices.setCurrentText(board.port)
    user.click(dialog.ok)
    assert "Read its sensors" in dialog.problem.text() and study.remembered(Rig) is None
    for port, control in ((board.port, dialog.use_device), (climate.port, dialog.add_second)):
        dialog.devices.setCurrentText(port)
        user.click(control)
        user.settle()
    sensor, pump = dialog.form.channels.fields[0], dialog.form.outputs.fields[0]
    user.type(sensor[0], "Alcohol")
    sensor[4].setValue(0.005)
    sensor[5].setValue(4.7)
    dialog.tabs.setCurrentIndex(1)
    user.type(pump[3], "P1")
    user.type(pump[4], "P0")
    user.click(dialog.watch)
    user.wait(lambda: sensor[-1].text() in ("500", "501") and "rh 40" in dialog.second.text())
    user.click(pump[-1])
    user.wait(lambda: board.received.split() == [b"P0", b"P1", b"P0"])
    user.click(dialog.check)
    user.settle()
    assert "PASS Alcohol: 500" in dialog.log.toPlainText() and "FAIL" not in dialog.log.toPlainText()
    user.click(dialog.ok)
    assert study.remembered(Rig).channels[0].load_ohm == 4700
    user.click(page.start_button)
    user.finish_cycle()
    assert [(entry.info.status, entry.info.origin) for entry in study.listing().entries] == [("complete", "measured")]


def exposing(user, study, fake_ni):
    study.remember(ni_rig())
    study.remember(brief_protocol(60))
    user.open(study)
    page = user.go("Measure")
    user.click(page.start_button)
    user.wait(lambda: user.bench.status.cycle and user.bench.status.cycle.elapsed_s > 0.7 and fake_ni.levels == "01")
    return page


def test_when_the_instruments_process_dies_the_window_goes_safe_recovers_and_measures_again(user, study, fake_ni):
    page = exposing(user, study, fake_ni)
    os.kill(user.bench.process_id, signal.SIGKILL)
    user.wait(lambda: "Recovered" in user.told and fake_ni.levels == "00")
    user.bench.use_protocol(brief_protocol())
    user.click(page.start_button)
    user.finish_cycle()
    assert sorted(entry.info.status for entry in study.listing().entries) == ["complete", "interrupted"]


def test_closing_the_window_with_stop_sets_the_safe_state(user, study, fake_ni):
    exposing(user, study, fake_ni)
    user.window.leave(finish=False)
    assert wait_for(lambda: study.listing().entries)[0].info.status == "interrupted" and fake_ni.levels == "00"
