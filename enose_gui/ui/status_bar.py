"""Always shows the rig, its state, the study and running jobs."""

from PySide6.QtWidgets import QProgressBar, QStatusBar

from enose_gui.messages import counted
from enose_gui.ui.bench import Bench
from enose_gui.ui.widgets.basics import ElidedLabel, button, holder, label, row
from enose_gui.ui.widgets.phase_panel import state_of
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows.sources import source_name


class StatusBar(QStatusBar):
    def __init__(self, workspace: Workspace, bench: Bench) -> None:
        super().__init__(sizeGripEnabled=False)
        self._workspace, self._bench = workspace, bench
        self.rig, self.study, self.job = ElidedLabel(), ElidedLabel("muted"), label()
        self._progress = QProgressBar(textVisible=False)
        self._progress.setFixedSize(140, 12)
        self.cancel = button("Cancel", self._cancel)
        self.cancel.setStyleSheet("padding: 1px 10px")
        self._job_part = holder(row(self.job, self._progress, self.cancel))
        layout = row((self.rig, 2), (self.study, 3), self._job_part, spacing=16)
        layout.setContentsMargins(8, 0, 8, 0)
        self.addPermanentWidget(holder(layout), 1)
        self.setFixedHeight(28)
        bench.status_changed.connect(self._show_rig)
        workspace.opened.connect(self._show_rig)
        workspace.tasks.changed.connect(self._show_jobs)
        self._show_rig()
        self._show_jobs()

    def _show_rig(self) -> None:
        bench, workspace = self._bench, self._workspace
        rejected = f", {counted(bench.status.rejected_lines, 'line')} rejected" * bool(bench.status.rejected_lines)
        self.rig.setText(f"{source_name(bench.source)}: {state_of(bench)}{rejected}" if bench.source else "No rig")
        self.study.setText(f"Study: {workspace.study.folder}" if workspace.is_open else "No study")

    def _show_jobs(self) -> None:
        tasks = [task for task in self._workspace.tasks.running if task.title]
        self._job_part.setVisible(bool(tasks))
        if tasks:
            others = f" (and {len(tasks) - 1} more)" if len(tasks) > 1 else ""
            self.job.setText((tasks[-1].stage or tasks[-1].title) + others)
            self._progress.setValue(round(100 * tasks[-1].fraction))

    def _cancel(self) -> None:
        for task in [task for task in self._workspace.tasks.running if task.title][-1:]:
            task.job.cancel()
