"""The question that closing the window asks during a cycle."""

from PySide6.QtWidgets import QMessageBox, QWidget

from enose_gui.ui.bench import Bench


def ask_finish_or_stop(window: QWidget, bench: Bench) -> bool | None:
    """None keeps the window open."""
    box = QMessageBox(QMessageBox.Icon.Question, "E-nose", "A cycle is running.", parent=window)
    source, cycle = bench.source, bench.status.cycle
    needs_operator = (
        source and source.rig.injection == "manual" and not bench.is_replay and not (cycle and cycle.exposed)
    )
    box.setInformativeText(
        "It cannot finish alone, because the sample is not injected yet."
        if needs_operator
        else "It can finish and be saved after the window has closed. If you stop it, the part so far is kept."
    )
    finish = None if needs_operator else box.addButton("Finish, and close", QMessageBox.ButtonRole.AcceptRole)
    stop = box.addButton("Stop, and close", QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton("Keep the window open", QMessageBox.ButtonRole.RejectRole))
    box.exec()
    clicked = box.clickedButton()
    return False if clicked is stop else True if finish and clicked is finish else None
