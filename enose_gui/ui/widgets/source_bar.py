"""Picks the rig, or a recording to replay, and what a simulator smells."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from enose_drivers import odours
from enose_drivers.rig import Rig
from enose_gui import catalogue
from enose_gui.acquisition.messages import Source
from enose_gui.formats.layout import Layout
from enose_gui.formats.readers import SUFFIXES
from enose_gui.ui.bench import Bench
from enose_gui.ui.widgets import files
from enose_gui.ui.widgets.basics import combo, holder, label, refill, row
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import sources

RECORDINGS = f"Sessions and recordings (*.h5 *{' *'.join(SUFFIXES)})"
_SPEEDS = {"Real time": 1.0, "10×": 10.0, "50×": 50.0, "200×": 200.0, "Flat out": 0.0}


class SourceBar(QWidget):
    def __init__(self, workspace: Workspace, bench: Bench, labelled: bool) -> None:
        """On a page that is `labelled`, the simulator can smell whatever the label says."""
        super().__init__()
        self._workspace, self._bench, self._labelled = workspace, bench, labelled
        self.rig_button = QPushButton()
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.rig_button.setMenu(self._menu)
        self.sample, self.speed = combo(on_pick=self._pretend, width=13), combo(on_pick=self._pretend)
        self._sample_part = holder(row(label("Sample", "muted"), self.sample))
        self._speed_part = holder(row(label("Speed", "muted"), self.speed))
        self.setLayout(row(label("Rig", "muted"), self.rig_button, self._sample_part, self._speed_part))
        bench.setup_changed.connect(self._show_setup)
        bench.status_changed.connect(self._show_status)
        workspace.listed.connect(self._show_setup)
        self._show_setup()

    def choose_replay(self) -> None:
        if path := files.choose_file(self, "Replay a recording", RECORDINGS):
            self._use(lambda: sources.replay_source(path, self._workspace.study.remembered(Layout)))

    def edit_rig(self) -> None:
        from enose_gui.ui.rig_setup.dialog import RigDialog

        RigDialog(self, self._workspace, self._bench).open()

    def _fill_menu(self) -> None:
        menu = self._menu
        menu.clear()
        with self._workspace.reporting():
            if own := self._workspace.study.remembered(Rig):
                menu.addAction(f"This study's: {own.name}".replace("&", "&&"), partial(self._use_rig, own))
        for name in catalogue.built_in(Rig):
            menu.addAction(catalogue.load(Rig, name).name, partial(self._use_rig, name))
        menu.addSeparator()
        menu.addAction("Set up a rig…", self.edit_rig)
        menu.addAction("Open a rig file…", self._choose_rig_file)
        menu.addAction("Replay a recording…", self.choose_replay)

    def _choose_rig_file(self) -> None:
        if path := files.choose_file(self, "Open a rig file", "Rigs (*.toml)"):
            self._use_rig(path)

    def _use_rig(self, rig: sources.RigChoice) -> None:
        self._use(lambda: sources.choose_source(self._workspace.study, self._workspace.listing, rig))

    def _use(self, find: Callable[[], Source]) -> None:
        with self._workspace.reporting():
            self._bench.use(find())

    def _pretend(self) -> None:
        self._bench.pretend(self.sample.currentData(), self.speed.currentData())

    def _show_setup(self) -> None:
        bench = self._bench
        name = sources.source_name(bench.source) if bench.source else "Choose…"
        self.rig_button.setText((name if len(name) < 36 else f"{name[:34]}…").replace("&", "&&") + "  ")
        listing = self._workspace.listing
        blanks = {entry.info.details.label for entry in listing.entries if entry.info.details.role == "blank"}
        known = [name for name in listing.labels if name not in blanks] or odours.sample_names(4)
        samples = [(name, name) for name in dict.fromkeys([*known, odours.CLEAN_AIR, "Something else"])]
        refill(self.sample, [("As labelled", "")] * self._labelled + samples, bench.sample)
        refill(self.speed, _SPEEDS.items(), bench.speed)
        self._sample_part.setVisible(bench.is_simulator)
        self._speed_part.setVisible(bench.is_simulator or bench.is_replay)

    def _show_status(self) -> None:
        self.rig_button.setEnabled(not self._bench.busy)
