"""The study's name, the pages in the order of the work, and Stop."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from enose_gui.acquisition.messages import Stop
from enose_gui.ui.bench import Bench
from enose_gui.ui.widgets.basics import STRETCH, ElidedLabel, button, column, label
from enose_gui.ui.workspace import Workspace

PAGES = ("Measure", "Sessions", "Train", "Classify")


class SideBar(QFrame):
    def __init__(self, workspace: Workspace, bench: Bench, leave_operator: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self.page_buttons = {name: button(name, partial(workspace.page_wanted.emit, name), "page") for name in PAGES}
        for number, page_button in enumerate(self.page_buttons.values(), 1):
            page_button.setCheckable(True)
            page_button.setAutoExclusive(True)
            page_button.setShortcut(f"Ctrl+{number}")
        self.study_name, self.simulated_badge = ElidedLabel("heading"), label("SIMULATED", "badge")
        self.study_name.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.study_name.setFixedHeight(30)
        self.simulated_badge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.stop_button = button("Stop", lambda: bench.send(Stop()), "danger", "What is recorded so far is kept")
        self.leave_operator = button("Leave view…", leave_operator)
        self.leave_operator.hide()
        self.stop_button.setFixedHeight(64)
        self.stop_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # a stray space bar must not cost a specimen
        layout = column(
            self.study_name,
            *self.page_buttons.values(),
            STRETCH,
            self.stop_button,
            self.leave_operator,
            self.simulated_badge,
            spacing=4,
        )
        layout.setContentsMargins(8, 8, 8, 8)
        self.setProperty("kind", "side")
        self.setFixedWidth(136)
        self.setLayout(layout)
        for signal in (workspace.opened, workspace.listed, bench.status_changed):
            signal.connect(self._show_state)
        self._show_state()

    def show_for_operator(self, is_operator: bool) -> None:
        for page_button in self.page_buttons.values():
            page_button.setHidden(is_operator)
        self.leave_operator.setVisible(is_operator)

    def _show_state(self) -> None:
        workspace, bench = self._workspace, self._bench
        self.study_name.setText(workspace.study.folder.name if workspace.is_open else "")
        for page_button in self.page_buttons.values():
            page_button.setEnabled(workspace.is_open)
        self.stop_button.setVisible(bench.busy)
        self.simulated_badge.setVisible(bench.is_simulator or bool(workspace.listing.simulated))
