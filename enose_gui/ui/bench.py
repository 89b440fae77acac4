"""The instrument, as the window sees it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication

from enose_drivers.errors import EnoseError
from enose_gui import catalogue
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.link import InstrumentLink
from enose_gui.jobs import Job
from enose_gui.protocol import Protocol
from enose_gui.session import Details
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import measuring, sources
from enose_gui.workflows.editing import edit_sessions

_POLL_MS = 50
_PRETEND_SPEED = 50.0


class Bench(QObject):
    setup_changed = Signal()
    status_changed = Signal()
    readings = Signal(object)
    started = Signal()
    finished = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._link: InstrumentLink | None = None
        self._on_saved: Callable[[Path], object] | None = None
        self._cycle_protocol: Protocol | None = None
        self.source: m.Source | None = None
        self.own_protocol = catalogue.load(Protocol, sources.DEFAULT_PROTOCOL)
        self.status = m.Status()
        self.order: m.Start | None = None  # from the click on Start until the last cycle is saved
        self._heard_from = False
        self.quality = ("", "")  # the last cycle's level and reasons
        self._was_labelled = False
        self.sample = ""
        self.speed = _PRETEND_SPEED
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._poll)
        workspace.opened.connect(self._take_study_setup)
        workspace.listed.connect(self._drop_simulator_for_real_data)

    @property
    def busy(self) -> bool:
        return self.order is not None or self.status.cycle is not None

    @property
    def is_simulator(self) -> bool:
        return self.source is not None and sources.is_simulator(self.source)

    @property
    def is_replay(self) -> bool:
        return self.source is not None and self.source.tape is not None

    @property
    def protocol(self) -> Protocol:
        if self.source and self.is_replay:
            return sources.choose_protocol(self._workspace.study, self.source)
        return self.own_protocol

    @property
    def is_connecting(self) -> bool:
        return self._link is not None and not self._heard_from

    @property
    def process_id(self) -> int | None:
        return self._link.process.pid if self._link else None

    def use(self, source: m.Source | None) -> None:
        if self.busy:
            raise EnoseError("A cycle is running. Let it finish, or stop it, first.")
        self.disconnect_rig()
        self._workspace.tell("", topic="fault")
        self.source = source
        if source:
            self._connect(source)
        self.setup_changed.emit()
        self.status_changed.emit()

    def use_protocol(self, protocol: Protocol) -> None:
        self._workspace.study.remember(protocol)
        self.own_protocol = protocol
        self.setup_changed.emit()

    def pretend(self, sample: str, speed: float) -> None:
        self.sample, self.speed = sample, speed
        self.send(m.SetSpeed(speed))
        self.setup_changed.emit()

    def start(
        self,
        details: Details,
        repeats: int = 1,
        protocol: Protocol | None = None,
        sample: str = "",
        on_saved: Callable[[Path], object] | None = None,
    ) -> None:
        if self.source is None:
            raise EnoseError("Choose a rig first, or a recording to replay.")
        if self.busy:
            raise EnoseError("A cycle is already running.")
        workspace = self._workspace
        cycle = self.protocol if self.is_replay else protocol or self.protocol
        order = measuring.prepare_start(
            workspace.study, workspace.listing, self.source, cycle, details, repeats, sample or self.sample
        )
        self.order, self._on_saved, self._cycle_protocol = order, on_saved, cycle
        self.quality, self._was_labelled = ("", ""), bool(details.label)
        for topic in ("quality", "cycle", "fault", "warning", "outputs", "error"):
            workspace.tell("", topic=topic)
        workspace.tell(measuring.why_unlike_the_last(workspace.listing, self.source, cycle), "warn", "unlike")
        if self._link is None:
            self._connect(self.source)
        self.send(order)
        self.started.emit()
        self.status_changed.emit()

    def send(self, command: m.Command) -> None:
        if self._link:
            self._link.send(command)

    def disconnect_rig(self, finish: bool = False) -> None:
        self._timer.stop()
        if self._link:
            self._link.leave(finish, wait_s=0 if finish else 3)
        self._link, self.status, self.order = None, m.Status(), None

    def _connect(self, source: m.Source) -> None:
        self._link = InstrumentLink(source)
        self._link.send(m.SetSpeed(self.speed))
        self._link.send(m.Connect())
        self._heard_from = False
        self._timer.start()

    def _take_study_setup(self) -> None:
        workspace = self._workspace
        self.use(None)
        self.own_protocol = catalogue.load(Protocol, sources.DEFAULT_PROTOCOL)
        with workspace.reporting():
            self.own_protocol = workspace.study.remembered(Protocol) or self.own_protocol
            rig = sources.default_rig(workspace.study, workspace.listing)
            self.use(m.Source(rig) if rig else None)

    def _drop_simulator_for_real_data(self) -> None:
        if self.is_simulator and self._workspace.listing.simulated is False and not self.busy:
            self.use(None)

    def _poll(self) -> None:
        earlier = self.status
        for report in self._link.receive() if self._link else ():
            match report:
                case m.Status():
                    self.status, self._heard_from = report, True
                case m.Readings():
                    self.readings.emit(report)
                case m.Fault():
                    self._on_fault(report)
                case m.Finished():
                    self._on_finished(report)
                case m.Gone():
                    self._on_gone()
        if self.status is not earlier:
            if _needs_operator(self.status) not in (None, _needs_operator(earlier)):
                QApplication.beep()
            self.status_changed.emit()

    def _on_fault(self, fault: m.Fault) -> None:
        if fault.kind == "device":
            self._workspace.tell(fault.message, "bad", "fault", **{"Connect again": partial(self.send, m.Connect())})
        else:
            self._workspace.tell(fault.message, "warn" if fault.kind == "warning" else "bad", fault.kind)

    def _on_finished(self, report: m.Finished) -> None:
        workspace = self._workspace
        on_saved = self._on_saved
        if not report.more_to_come:
            self.order = self._on_saved = None
            QApplication.beep()
        if report.unsaved:
            workspace.tell(
                measuring.describe_ending(report), "bad", "unsaved", **{"Save in another folder…": self._save_elsewhere}
            )
        elif report.interruption or report.path is None:
            actions = {"Purge the chamber": self._purge} if report.exposed and not self.is_replay else {}
            workspace.tell("", topic="fault")
            workspace.tell(measuring.describe_ending(report, brief=True), "warn", "cycle", **actions)
        elif report.path.parent != workspace.study.folder:
            workspace.tell(f"Saved as {report.path}.", "info", "unsaved")
        elif self.source and not self.is_replay:
            self._check_quality(report.path)
            with workspace.reporting():
                workspace.tell(measuring.adopt_rig(workspace.study, self.source), "info", "cycle")
        workspace.refresh()
        self.finished.emit(report)
        if on_saved and report.path:
            on_saved(report.path)

    def _check_quality(self, path: Path) -> None:
        workspace, study = self._workspace, self._workspace.study

        def exclude() -> None:
            workspace.tasks.run(lambda job: edit_sessions(study, [path], job, excluded=True), workspace.after_change)

        def tell(result: tuple[str, str]) -> None:
            level, text = result
            self.quality = result
            if level != "pass" or "reference" in text:
                actions = {"Exclude it from training": exclude} if level == "fail" and self._was_labelled else {}
                workspace.tell(text, {"pass": "good", "warn": "warn"}.get(level, "bad"), "quality", **actions)
            self.status_changed.emit()

        def check(job: Job) -> tuple[str, str]:
            from enose_gui.workflows.bench_checks import after_cycle

            return after_cycle(study, path, job)

        workspace.tasks.run(check, tell)

    def _on_gone(self) -> None:
        had_worked = self._heard_from  # or a process that cannot start would be started for ever
        self.disconnect_rig()
        self._workspace.tell(f"{measuring.INSTRUMENT_DIED} Start runs a new cycle as usual.", "bad", "fault")
        self._workspace.recover()
        if had_worked and self.source:
            self._connect(self.source)  # which sets the safe state

    def _purge(self) -> None:
        self.send(measuring.purge_for(self._cycle_protocol or self.protocol))

    def _save_elsewhere(self) -> None:
        self.send(
            m.SaveElsewhere(self._workspace.ask_folder("Save the measurement in") or self._workspace.study.folder)
        )


def _needs_operator(status: m.Status) -> tuple[str, int, bool] | None:
    cycle = status.cycle
    if cycle and (cycle.awaiting_injection or cycle.protocol.phases[cycle.phase_index].prompt):
        return status.session_id, cycle.phase_index, cycle.awaiting_injection
    return None
