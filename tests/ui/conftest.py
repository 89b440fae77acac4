import gc

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtWidgets import QApplication, QFileDialog

from enose_gui.ui.window import MainWindow


class User:
    """Works the real window with clicks and keys."""

    def __init__(self, qtbot, window, monkeypatch):
        self.qtbot, self.window, self.monkeypatch = qtbot, window, monkeypatch
        self.workspace, self.bench = window.workspace, window.bench

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=120_000)

    def settle(self):
        self.wait(lambda: not self.workspace.tasks.running)
        self.qtbot.wait(20)
        self.wait(lambda: not self.workspace.tasks.running)

    def open(self, study):
        self.window.open_study(study.folder)
        self.settle()

    def go(self, name):
        self.click(self.window.side.page_buttons[name])
        self.settle()
        return self.window.page(name)

    def click(self, widget, at=None):
        assert widget.isVisible() and widget.isEnabled()
        self.qtbot.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or QPoint())

    def type(self, edit, text, enter=False):
        edit.setFocus()
        edit.selectAll()
        self.qtbot.keyClicks(edit, text)
        if enter:
            self.qtbot.keyClick(edit, Qt.Key.Key_Return)

    def press(self, key):
        """Through the native window, as a real key comes."""
        self.wait(QApplication.focusWindow)
        self.qtbot.keyClick(QApplication.focusWindow(), key)

    def will_pick(self, path):
        self.monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(path))
        self.monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(path)], ""))
        for dialog in ("getOpenFileName", "getSaveFileName"):
            self.monkeypatch.setattr(QFileDialog, dialog, lambda *_: (str(path), ""))

    def finish_cycle(self):
        self.wait(lambda: not self.bench.busy)
        self.settle()

    def train(self):
        page = self.go("Train")
        self.click(page.train_button)
        self.settle()
        return page

    @property
    def told(self):
        return " ".join(notice.text for notice in self.window.notices.notices)


@pytest.fixture
def user(qtbot, monkeypatch):
    window = MainWindow()
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 700)
    window.show()
    window.activateWindow()
    yield User(qtbot, window, monkeypatch)
    window.leave(finish=False)
    window.hide()
    window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
