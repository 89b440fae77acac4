"""The plan's next vial."""

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from enose_gui.acquisition.messages import Finished
from enose_gui.plan import VIAL, Plan, Vial
from enose_gui.ui.bench import Bench
from enose_gui.ui.measure.plan_dialog import PlanDialog
from enose_gui.ui.widgets.basics import ElidedLabel, button, label, row
from enose_gui.ui.workspace import Workspace


class PlanBar(QWidget):
    changed = Signal()

    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__()
        self._workspace, self._bench = workspace, bench
        self._plan: Plan | None = None
        self._remaining: list[Vial] = []
        self._running: Vial | None = None  # until its session shows in the listing
        self._sessions_before = 0
        self.follow = QCheckBox("Follow the plan")
        self.follow.setChecked(True)
        self.next, self.progress = ElidedLabel("title"), label(kind="muted")
        self.skip = button("Skip", self._skip, tip="Moves it to the end")
        self.repeat = button("Repeat last", self._repeat, tip="Adds another vial like the last one")
        self.setLayout(
            row(self.follow, (self.next, 1), self.progress, self.skip, self.repeat, button("Print…", self._print))
        )
        self.follow.toggled.connect(lambda _: self._show())
        workspace.opened.connect(self._load)
        workspace.listed.connect(self._show)
        bench.finished.connect(self._on_finished)
        self._load()

    @property
    def vial(self) -> Vial | None:
        """What Start would measure."""
        return self._remaining[0] if self._remaining and self.follow.isChecked() and not self._bench.is_replay else None

    def begin(self, vial: Vial) -> None:
        self._running, self._sessions_before = vial, self._runs_of(vial)
        self._show()

    def make_plan(self) -> None:
        PlanDialog(self, self._workspace.listing, self._bench.own_protocol, self._plan is not None, self._keep).open()

    def _runs_of(self, vial: Vial) -> int:
        return sum(entry.info.details.extra.get(VIAL) == str(vial.number) for entry in self._workspace.listing.entries)

    def _on_finished(self, report: Finished) -> None:
        if report.path is None and not report.unsaved:
            self._running = None
            self._show()

    def _load(self) -> None:
        self._plan = self._running = None
        with self._workspace.reporting():
            self._plan = self._workspace.study.remembered(Plan)
        self._show()

    def _keep(self, plan: Plan) -> None:
        with self._workspace.reporting():
            self._workspace.study.remember(plan)
            self._plan = plan
            self._show()

    def _last(self) -> Vial | None:
        by_number = {str(vial.number): vial for vial in self._plan.vials} if self._plan else {}
        measured = (entry.info.details.extra.get(VIAL, "") for entry in reversed(self._workspace.listing.entries))
        return self._running or next((by_number[number] for number in measured if number in by_number), None)

    def _skip(self) -> None:
        if self._plan and self.vial:
            self._keep(self._plan.skipping(self.vial))

    def _repeat(self) -> None:
        if self._plan and (last := self._last()):
            self._keep(self._plan.repeating(last, next(iter(self._remaining), None)))

    def _print(self) -> None:
        from enose_gui.workflows.reporting import write_plan

        folder = self._workspace.study.folder
        with self._workspace.reporting():
            if self._plan:
                write_plan(self._plan, self._bench.own_protocol, folder.name, folder / "plan.html")
                QDesktopServices.openUrl(QUrl.fromLocalFile(folder / "plan.html"))

    def _progress(self, plan: Plan, waiting: list[Vial]) -> str:
        hours = len(waiting) * self._bench.own_protocol.duration_s / 3600
        tried = {entry.info.details.extra.get(VIAL) for entry in self._workspace.listing.entries}
        failed = sum(str(vial.number) in tried for vial in waiting)
        again = f"{failed} to measure again, " if failed else ""
        return f"{len(plan.vials) - len(waiting)} of {len(plan.vials)} done, {again}{hours:.1f} h to go"

    def _show(self) -> None:
        plan = self._plan
        if self._running and self._runs_of(self._running) > self._sessions_before:
            self._running = None
        waiting = plan.remaining(entry.info for entry in self._workspace.listing.entries) if plan else []
        self._remaining = [vial for vial in waiting if vial != self._running]
        self.setHidden(plan is None)
        if running := self._running:  # the operator picks this vial up during the wash
            self.next.setText(
                f"Now vial {running.number}: {running.label}" + f" ({running.group})" * bool(running.group)
            )
        elif vial := next(iter(self._remaining), None):
            self.next.setText(
                f"Day {vial.day}, vial {vial.number}: {vial.label}" + f" ({vial.group})" * bool(vial.group)
            )
        else:
            self.next.setText("The plan is complete")
        self.next.setEnabled(self.follow.isChecked())
        self.progress.setText(self._progress(plan, waiting) if plan else "")
        self.skip.setEnabled(self.vial is not None)
        self.repeat.setEnabled(self._last() is not None)
        self.changed.emit()
