"""Label a sample, run its cycle and watch it."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget

from enose_gui.acquisition import messages as m
from enose_gui.labels import Spellings
from enose_gui.protocol import Protocol
from enose_gui.ui.bench import Bench
from enose_gui.ui.measure.live_view import LiveView
from enose_gui.ui.measure.plan_bar import PlanBar
from enose_gui.ui.measure.protocol_editor import ProtocolEditor
from enose_gui.ui.measure.sample_form import SampleForm
from enose_gui.ui.widgets.basics import (
    STRETCH,
    CompletingEdit,
    button,
    card,
    column,
    empty_state,
    holder,
    label,
    plain_tip,
    row,
    set_tone,
)
from enose_gui.ui.widgets.phase_panel import NOTE_KEY, START_KEY, PhasePanel
from enose_gui.ui.widgets.source_bar import SourceBar
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.editing import edit_sessions


class MeasurePage(QWidget):
    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self._last_saved: Path | None = None
        self._note_at_s: float | None = None
        self.source_bar, self.form = SourceBar(workspace, bench, labelled=True), SampleForm()
        self.protocol_button = button("Protocol…", self.edit_protocol)
        self.plan, self.quality = PlanBar(workspace, bench), label(kind="heading")
        self.plan_button = button("Plan…", self.plan.make_plan)
        self.plan.changed.connect(lambda: self.form.show_planned(self.plan.vial))
        self.form.show_planned(self.plan.vial)
        self.start_button = button(f"Start ({START_KEY})", self.start, "primary")
        self.start_button.setMinimumWidth(150)
        self.phases, self.live = PhasePanel(bench), LiveView(bench)
        self.current_label = CompletingEdit("No label")
        self.current_label.setFixedWidth(130)
        self.current_label.editingFinished.connect(self._relabel)
        self._current_caption = label("", "muted")
        self._current = holder(row(self._current_caption, self.current_label))
        self.note = QLineEdit(placeholderText=f"Timed note ({NOTE_KEY}), then Enter")
        self.note.setFixedWidth(190)
        self.note.textEdited.connect(self._stamp_note)
        self.note.returnPressed.connect(self._send_note)
        no_rig = empty_state(
            "This study has no rig",
            "Set one up, or play a saved recording through the same steps as a measurement.",
            button("Set up a rig…", self.source_bar.edit_rig),
            button("Replay a recording…", self.source_bar.choose_replay),
        )
        self._plot_area = QStackedWidget()
        self._plot_area.addWidget(no_rig)
        self._plot_area.addWidget(card(column(self.live), margin=8))
        entry = row((self.form, 1), self.start_button, spacing=12)
        entry.setAlignment(self.start_button, Qt.AlignmentFlag.AlignBottom)
        setup = row(
            self.source_bar, self.protocol_button, self.plan_button, STRETCH, self._current, self.quality, self.note
        )
        self.setLayout(column(setup, card(column(self.plan, entry, self.phases, spacing=6)), (self._plot_area, 1)))
        workspace.opened.connect(self._forget_last)
        workspace.listed.connect(self._offer_labels)
        bench.setup_changed.connect(self._show_status)
        bench.status_changed.connect(self._show_status)
        bench.started.connect(self._on_started)
        bench.finished.connect(self._on_finished)
        self._offer_labels()
        self._show_status()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.form.label.setFocus()

    def start(self) -> None:
        if self.start_button.isEnabled():
            with self._workspace.reporting():
                self._relabel()
                vial, typed = self.plan.vial, self.form.details()
                self._bench.start(vial.details(typed) if vial else typed, 1 if vial else self.form.repeats.value())
                self.form.clear_for_next()
                if vial:
                    self.plan.begin(vial)
                self.form.label.setFocus()

    def begin_note(self) -> None:
        if self.note.isVisible():
            self._note_at_s = None
            self._stamp_note()
            self.note.setFocus()

    def edit_protocol(self) -> None:
        bench = self._bench

        def use(protocol: Protocol) -> None:
            if bench.source:
                protocol.check_runs_on(bench.source.rig)
            bench.use_protocol(protocol)

        ProtocolEditor(self, bench.own_protocol, bench.source.rig.outputs if bench.source else (), use).open()

    def _stamp_note(self) -> None:
        """A note belongs to the moment at which it was begun."""
        if self._note_at_s is None and self._bench.status.cycle:
            self._note_at_s = self._bench.status.cycle.elapsed_s

    def _send_note(self) -> None:
        self._bench.send(m.Note(self.note.text().strip() or "mark", self._note_at_s))
        self._note_at_s = None
        self.note.clear()

    def _relabel(self) -> None:
        if not self.current_label.isModified():
            return
        workspace = self._workspace
        text = Spellings(workspace.listing.labels)(self.current_label.text())
        self.current_label.setText(text)
        if self._bench.order:
            self._bench.send(m.Relabel(text))
        elif path := self._last_saved:
            self._edit_saved(path, label=text)

    def _edit_saved(self, path: Path, **values: str) -> None:
        study, workspace = self._workspace.study, self._workspace
        workspace.tasks.run(lambda job: edit_sessions(study, [path], job, **values), workspace.after_change)

    def _on_started(self) -> None:
        self._last_saved = None
        self.current_label.setText(self._bench.order.details.label if self._bench.order else "")

    def _on_finished(self, report: m.Finished) -> None:
        self._last_saved = None if report.more_to_come else report.path
        if report.path and self.note.text().strip():  # typed, but the cycle ended first
            self._workspace.tell(f"The cycle ended before this note was entered: {self.note.text()}", "warn")
        self.note.clear()
        self._note_at_s = None
        if report.more_to_come:
            self._on_started()

    def _forget_last(self) -> None:
        self._last_saved = None
        self._show_status()

    def _offer_labels(self) -> None:
        listing = self._workspace.listing
        self.form.offer(listing)
        self.current_label.offer(listing.labels)
        last = next((entry for entry in reversed(listing.entries) if entry.path == self._last_saved), None)
        if last and not self.current_label.isModified():
            self.current_label.setText(last.info.details.label)

    def _show_status(self) -> None:
        bench = self._bench
        self._plot_area.setCurrentIndex(int(bench.source is not None))
        self.start_button.setEnabled(bench.source is not None and not bench.busy)
        self.protocol_button.setEnabled(not bench.busy and not bench.is_replay)
        self.quality.setText(bench.quality[0].capitalize())
        self.quality.setToolTip(plain_tip(bench.quality[1]))
        set_tone(self.quality, {"pass": "good", "warn": "warn"}.get(bench.quality[0], "bad"))
        self.note.setVisible(bench.order is not None)
        self._current.setVisible(bench.order is not None or self._last_saved is not None)
        self._current_caption.setText("Measuring" if bench.order else "Saved as")
