"""The main window: a side bar of pages, in the order of the work."""

import importlib
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QByteArray, QEvent, Qt, QUrl
from PySide6.QtGui import (
    QActionGroup,
    QCloseEvent,
    QDesktopServices,
    QDragEnterEvent,
    QDropEvent,
    QGuiApplication,
    QIcon,
)
from PySide6.QtWidgets import QMainWindow, QMessageBox, QStackedWidget

import enose_resources
from enose_drivers.errors import EnoseError
from enose_gui import __version__
from enose_gui.acquisition import messages as m
from enose_gui.folders import data_folder, log_path
from enose_gui.ui import theme
from enose_gui.ui.bench import Bench
from enose_gui.ui.closing import ask_finish_or_stop
from enose_gui.ui.keys import BenchKeys
from enose_gui.ui.preferences import preferences
from enose_gui.ui.side_bar import PAGES, SideBar
from enose_gui.ui.status_bar import StatusBar
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import button, column, empty_state, holder, row
from enose_gui.ui.widgets.notices import NoticeBar
from enose_gui.ui.workspace import Workspace

OPERATOR = "Operator"
DEMO_ADVICE = (
    "This demo study holds simulated herbs. Type Mint as the label and press Start, "
    "then press Train on the Train page, and then Measure and classify on the Classify page."
)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("E-nose")
        self.setAcceptDrops(True)
        self.setWindowIcon(QIcon(str(enose_resources.ROOT / "icons" / "enose.svg")))
        self._follow_theme()
        self.workspace = Workspace(partial(files.choose_folder, self))
        self.bench = Bench(self.workspace)
        self._pages: dict[str, Any] = {}
        self.current = ""
        self.notices, self._stack = NoticeBar(), QStackedWidget()
        self.demo_button = button("Try the demo study", self.open_demo, "primary")
        self._stack.addWidget(
            empty_state(
                "Welcome to E-nose",
                "The demo has a simulated rig and 40 sessions, so you can try everything without hardware.\n"
                "For your own work, choose a folder: a study is a folder of sessions.",
                self.demo_button,
                button("New or existing study…", self.choose_study),
            )
        )
        content = column(self.notices, (self._stack, 1))
        content.setContentsMargins(10, 8, 10, 8)
        self.side = SideBar(self.workspace, self.bench, self._confirm_leaving)
        self.setCentralWidget(holder(row(self.side, (content, 1), spacing=0)))
        self.status = StatusBar(self.workspace, self.bench)
        self.setStatusBar(self.status)
        self._add_menus()
        self._keys = BenchKeys(self, self.bench, self._start, self._begin_note)
        self.workspace.noticed.connect(self.notices.post)
        self.workspace.opened.connect(self._on_opened)
        self.workspace.page_wanted.connect(self.show_page)
        self.workspace.operator_wanted.connect(self.operate)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        geometry = preferences().value("geometry")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(1366, 740)
            if self.screen().availableSize().height() < 800:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def page(self, name: str) -> Any:
        """Pages are loaded when first needed, which keeps the start quick."""
        if name not in self._pages:
            module = importlib.import_module(f"enose_gui.ui.{name.lower()}.page")
            self._pages[name] = getattr(module, f"{name}Page")(self.workspace, self.bench)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    def show_page(self, name: str) -> None:
        self._stack.setCurrentWidget(self.page(name))
        if name in PAGES:
            self.side.page_buttons[name].setChecked(True)
        self.current = name

    def operate(self, model: Path | None) -> None:
        """Enters the operator view with a model, or leaves it with None. The choice holds at the next start."""
        preferences().setValue("operator_model", str(model or ""))
        self.side.show_for_operator(model is not None)
        self.menuBar().setHidden(model is not None)
        self.setAcceptDrops(model is None)
        self.show_page(OPERATOR if model else "Classify")
        if model:
            self.page(OPERATOR).use_model(model)

    def _confirm_leaving(self) -> None:
        question = "Leave the operator view? Sessions and models can then be changed."
        if QMessageBox.question(self, "E-nose", question) == QMessageBox.StandardButton.Yes:
            self.operate(None)

    def _record_replacement(self) -> None:
        from enose_gui.ui.widgets.sensors_dialog import SensorsDialog
        from enose_gui.workflows.staleness import record_replacement, sensor_names

        workspace = self.workspace

        def record(sensors: list[str]) -> None:
            with workspace.reporting():
                for sensor in sensors:
                    workspace.tell(record_replacement(workspace.study, sensor), "good", "replaced")
            workspace.listed.emit()

        advice = "Tick the sensors that were just replaced. Older models will be marked as out of date."
        SensorsDialog(self, sensor_names(workspace.listing), (), advice, "Record", record).open()

    def choose_study(self) -> None:
        if folder := files.choose_folder(self, "Choose or create a study's folder"):
            self.open_study(folder)

    def open_study(self, folder: Path, demo: bool = False) -> None:
        from enose_gui.workflows.simulating import create_demo

        with self.workspace.reporting():
            if self.bench.busy:
                raise EnoseError("A cycle is running. Let it finish, or stop it, before you open another study.")
            self.workspace.open(folder, create_demo if demo else None)

    def open_demo(self) -> None:
        self.current = PAGES[0]
        self.open_study(_demo_folder(), demo=True)

    def _add_menus(self) -> None:
        study = self.menuBar().addMenu("&Study")
        study.addAction("&New or existing study…", "Ctrl+O", self.choose_study)
        study.addAction("Open the &demo study", self.open_demo)
        self._reveal = study.addAction("Show its &folder", lambda: _reveal(self.workspace.study.folder))
        self._reveal.setEnabled(False)
        study.addAction("Record a &replaced sensor…", self._record_replacement)
        study.addSeparator()
        study.addAction("&Quit", "Ctrl+Q", self.close)
        view, group = self.menuBar().addMenu("&View"), QActionGroup(self)
        for choice in theme.CHOICES:
            action = view.addAction(f"{choice} theme", partial(self.set_theme, choice))
            action.setCheckable(True)
            action.setChecked(choice == preferences().value("theme", theme.CHOICES[0]))
            group.addAction(action)
        about = self.menuBar().addMenu("&Help")
        about.addAction("Show the &log folder", lambda: _reveal(log_path().parent))
        about.addAction("&About", lambda: self.workspace.tell(f"E-nose {__version__}, under the MIT licence.", "good"))

    def set_theme(self, choice: str) -> None:
        preferences().setValue("theme", choice)
        theme.apply(choice)

    def _follow_theme(self) -> None:
        theme.apply(str(preferences().value("theme", theme.CHOICES[0])))

    def _on_opened(self) -> None:
        folder = self.workspace.study.folder
        self.setWindowTitle(f"{folder.name} – E-nose")
        self.page("Measure")  # it collects the live readings, whichever page is shown
        wanted = self.current or str(preferences().value("page", ""))
        self.show_page(wanted if wanted in PAGES else PAGES[0])
        if model := str(preferences().value("operator_model", "")):
            self.operate(Path(model))
        is_new_demo = folder == _demo_folder().resolve() and not self.workspace.study.models_folder.exists()
        self.workspace.tell(DEMO_ADVICE if is_new_demo else "", "info", "cycle")
        self._reveal.setEnabled(True)

    def _start(self) -> None:
        if self.current in ("Measure", "Classify", OPERATOR) and self.workspace.is_open:
            self.page(self.current).start()

    def _begin_note(self) -> None:
        if self.current != OPERATOR:
            self.show_page("Measure")
            self.page("Measure").begin_note()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if self.workspace.is_open and any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.show_page("Sessions")
        self.page("Sessions").importer.run(
            [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        )

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.workspace.refresh()  # another program may have changed the folder

    def closeEvent(self, event: QCloseEvent) -> None:
        finish = ask_finish_or_stop(self, self.bench) if self.bench.order else False
        if finish is None:
            event.ignore()
        else:
            self.leave(finish)

    def leave(self, finish: bool) -> None:
        if not finish:
            self.bench.send(m.Stop("the window was closed"))
        self.bench.disconnect_rig(finish)
        self._keys.remove()
        self.workspace.tasks.shut_down()
        preferences().setValue("geometry", self.saveGeometry())
        preferences().setValue("page", self.current)


def _demo_folder() -> Path:
    return data_folder("studies") / "Demo"


def _reveal(folder: Path) -> None:
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
