"""Find a device, describe its sensors and outputs, try them, and keep the rig."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QLabel, QPlainTextEdit, QPushButton, QTabWidget, QWidget

from enose_drivers.discovery import Draft, Found, draft_serial, find_all
from enose_drivers.errors import EnoseError
from enose_drivers.rig import SIMULATOR, Rig, SecondSource
from enose_gui import catalogue
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.link import InstrumentLink
from enose_gui.jobs import Job
from enose_gui.messages import counted
from enose_gui.ui.bench import Bench
from enose_gui.ui.rig_setup.form import RigForm
from enose_gui.ui.widgets.basics import STRETCH, ElidedLabel, button, column, combo, holder, label, row, set_tone
from enose_gui.ui.widgets.settings_dialog import SettingsDialog
from enose_gui.ui.workspace import Workspace
from enose_gui.workflows import doctor, sources

T = TypeVar("T")
_TOPIC = "rig set-up"
_OUTPUT_HELP = (
    "An NI device or the E-nose sketch switches a line, such as port1/line0 or D2. Other boards take commands. "
    "With neither, the operator is prompted. Press Watch live first, to test."
)


class RigDialog(SettingsDialog[Rig]):
    """The bench lets go of its device while this is open."""

    def __init__(self, parent: QWidget, workspace: Workspace, bench: Bench) -> None:
        super().__init__(parent, Rig, self._keep)
        self._workspace, self._bench = workspace, bench
        self._next_source = bench.source
        self._link: InstrumentLink | None = None
        self._watched: Rig | None = None
        self._found: list[Found] = []
        rig = bench.source.rig if bench.source and not bench.is_replay else catalogue.load(Rig, SIMULATOR)
        bench.use(None)
        self.form = RigForm(rig)
        self.devices = combo(width=30)
        self.devices.setEditable(True)
        if edit := self.devices.lineEdit():
            edit.setPlaceholderText("Pick one, or type a port such as COM3")
        self.use_device = button("Read its sensors", lambda: self._draft(self._take_draft))
        self.add_second = button(
            "Add as second source", lambda: self._draft(self._take_second), tip="For temperature and humidity"
        )
        self.remove_second = button("Remove it", lambda: self.attempt(partial(self._set_second, None)))
        self.watch = button("Watch live", lambda: self.attempt(self._watch))
        self.check = button("Self-check", lambda: self.attempt(self._check))
        self.state, self.second = ElidedLabel("muted"), ElidedLabel()
        self.log = QPlainTextEdit(readOnly=True, placeholderText="What a board prints, and the self-check's report.")
        self.log.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.addTab(self.form.channels, "Sensors")
        self.tabs.addTab(holder(column((self.form.outputs, 1), label(_OUTPUT_HELP, "muted", wrap=True))), "Outputs")
        self.tabs.addTab(self.log, "Messages")
        self.simulated = label("These are the simulator's settings. For a real rig, pick its device above.")
        set_tone(self.simulated, "warn")
        self.form.general.addWidget(self.simulated, alignment=Qt.AlignmentFlag.AlignBottom)
        self.form.channels.buttons.addLayout(row((self.second, 1), self.remove_second), 20)
        self.form.outputs.changed.connect(self._wire_tests)
        finding = row(
            label("New device", "muted"),
            (self.devices, 1),
            button("Find again", self._find),
            self.use_device,
            self.add_second,
        )
        self.lay_out(
            column(finding, self.form.general, (self.tabs, 1), row(self.watch, self.check, (self.state, 20), STRETCH))
        )
        self.set_value(rig)
        self.resize(1000, 660)
        self._timer = QTimer(self, interval=200)
        self._timer.timeout.connect(self._poll)
        self._timer.start()
        self.finished.connect(self._hand_back)
        self._find()

    def value(self) -> Rig:
        if self.devices.currentText().strip():
            raise EnoseError(
                "These settings are not yet the picked device's. Press Read its sensors, or empty its box."
            )
        return self.form.value(self.name.text().strip())

    def set_value(self, value: Rig) -> None:
        self._let_go()
        self.name.setText(value.name)
        self.devices.setCurrentIndex(-1)
        self.devices.clearEditText()
        self.simulated.setVisible(value.driver == SIMULATOR)
        self.form.set_value(value)
        self._show_second(())

    def _keep(self, rig: Rig) -> None:
        workspace = self._workspace
        self._bench.own_protocol.check_runs_on(rig)
        self._next_source = sources.choose_source(workspace.study, workspace.listing, rig)
        workspace.study.remember(rig)

    def _hand_back(self) -> None:
        self._timer.stop()
        self._workspace.tasks.cancel(_TOPIC)
        self._let_go()
        self._bench.use(self._next_source)

    def _run(self, state: str, work: Callable[[Job], T], done: Callable[[T], object]) -> None:
        def failed(message: str) -> None:
            self.state.setText("")
            self.problem.setText(message)

        self._let_go()
        self.problem.clear()
        self.state.setText(state)
        self._workspace.tasks.run(
            work, lambda result: self.attempt(lambda: done(result)), topic=_TOPIC, on_error=failed
        )

    def _find(self) -> None:
        def done(result: tuple[list[Found], str]) -> None:
            self._found, typed = result[0], self.devices.currentText()
            self.devices.clear()
            self.devices.addItems([device.description for device in self._found])
            self.devices.setCurrentIndex(-1)  # a device in the box would pass for the one that the form describes
            self.devices.setCurrentText(typed)
            self.state.setText(f"Found {counted(len(self._found), 'device')}. {result[1]}")

        self._run("Looking for devices…", lambda job: find_all(), done)

    def _draft(self, take: Callable[[Draft], None]) -> None:
        text = self.devices.currentText().strip()
        known = next((device for device in self._found if device.description == text), None)
        if text:
            self._run("Listening…", lambda job: known.draft() if known else draft_serial(text), take)
        else:
            self.problem.setText("Pick a device, or type its port. If it is not listed, press Find again.")

    def _take_draft(self, draft: Draft) -> None:
        self.set_value(replace(draft.rig, ambient=self.form.base.ambient))
        self.log.setPlainText("\n".join(draft.lines))
        last = f" It prints: {draft.lines[-1]}" if draft.lines else ""
        self.state.setText(f"{counted(len(draft.rig.channels), 'channel')}; check their roles and units.{last}")

    def _take_second(self, draft: Draft) -> None:
        rig = draft.rig
        channels = tuple(channel for channel in rig.channels if channel.role in ("temperature", "humidity"))
        self.log.setPlainText("\n".join(draft.lines))
        self.state.setText("")
        if not channels:
            raise EnoseError(
                "It sends no field named like temp, humidity or rh. Name them in its sketch, or in the rig file."
            )
        self._set_second(SecondSource(rig.driver, channels, rig.rate_hz, rig.options))

    def _set_second(self, source: SecondSource | None) -> None:
        self.set_value(replace(self.form.value(self.name.text().strip()), ambient=source))

    def _show_second(self, values: tuple[float | None, ...]) -> None:
        source = self.form.base.ambient
        self.remove_second.setVisible(source is not None)
        names = [channel.name for channel in source.channels] if source else []
        shown = [f"{name} {value}" for name, value in zip(names, values, strict=False)] or names
        self.second.setText(f"Second source: {', '.join(shown)}" if source else "")

    def _watch(self) -> None:
        rig = self.value()
        self._let_go()
        self._link, self._watched = InstrumentLink(m.Source(rig)), rig
        self._link.send(m.Connect())
        self.state.setText("Connecting…")

    def _check(self) -> None:
        rig, study = self.value(), self._workspace.study

        def done(checks: list[doctor.Check]) -> None:
            self.log.setPlainText("\n".join(map(str, checks)))
            self.tabs.setCurrentWidget(self.log)
            failures = sum(check.level == "fail" for check in checks)
            self.state.setText(f"{counted(failures, 'failure')}. The report is in {doctor.write_report(checks)}.")

        self._run("Checking…", lambda job: doctor.examine(rig, study, job=job), done)

    def _let_go(self) -> None:
        if self._link:
            self._link.leave(wait_s=3)
        self._link = self._watched = None

    def _wire_tests(self) -> None:
        for place, fields in enumerate(self.form.outputs.fields):
            test = fields[-1]
            assert isinstance(test, QPushButton)
            test.pressed.connect(partial(self._test, place, True))
            test.released.connect(partial(self._test, place, False))

    def _test(self, place: int, held: bool) -> None:
        def switch() -> None:
            # What is tested must be what the form shows.
            if not self._link or not self._watched or self._watched.outputs != self.value().outputs:
                raise EnoseError("Press Watch live first, so that the test uses these settings.")
            output = self._watched.outputs[place]
            self._link.send(m.Switch(output.name, output.safe != held))

        self.attempt(switch)

    def _poll(self) -> None:
        for report in self._link.receive() if self._link else ():
            match report:
                case m.Readings():
                    for fields, value in zip(self.form.channels.fields, report.values[-1], strict=False):
                        now = fields[-1]
                        assert isinstance(now, QLabel)
                        now.setText(f"{value:.5g}")
                case m.Status():
                    live = "Simulated." if self.form.base.driver == SIMULATOR else "Live."
                    rejected = f" {counted(report.rejected_lines, 'line')} rejected." * bool(report.rejected_lines)
                    self.state.setText(live + rejected if report.connected else "")
                    self._show_second(report.ambient)
                case m.Fault():
                    self.problem.setText(report.message)
