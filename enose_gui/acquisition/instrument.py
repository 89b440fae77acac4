"""Owns the device: obeys commands, runs cycles and saves them. It lives in the instrument's process."""

import math
import time
from collections.abc import Callable
from contextlib import ExitStack

from msgspec.structs import replace

from enose_drivers.device import READ_INTERVAL_S, Block, Device, Floats
from enose_drivers.errors import EnoseError
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.awake import keeping_awake
from enose_gui.acquisition.connection import Connection
from enose_gui.acquisition.outline import outline_of
from enose_gui.acquisition.recorder import Recorder
from enose_gui.acquisition.runner import CycleRunner
from enose_gui.messages import explain
from enose_gui.storage.recording import Ambient, Opening, Relabelled
from enose_gui.storage.study import Study

LEFT_ALONE = "the program closed before the exposure"


class Instrument:
    """Call `obey` and `step` in turn until `done`, then `shut_down`. Neither raises."""

    def __init__(self, source: m.Source, report: Callable[[m.Report], None]) -> None:
        self._source, self._report = source, report
        self._connection: Connection | None = None
        self._awake = ExitStack()
        self._rejected_before = 0
        self._baseline: Floats | None = None
        self._runner: CycleRunner | None = None
        self._recorder: Recorder | None = None
        self._unsaved: list[Recorder] = []
        self._order: m.Start | None = None
        self._repeat = 1
        self._leaving: m.Leave | None = None
        self._outputs = source.rig.safe_state
        self._speed = 1.0
        self._trace, self._zero_s = 0, 0.0

    @property
    def done(self) -> bool:
        return self._leaving is not None and self._runner is None

    def obey(self, command: m.Command) -> None:
        self._guarded(lambda: self._obey(command))

    def step(self) -> None:
        self._guarded(self._step)

    def shut_down(self) -> None:
        self._disconnect()
        for recorder in self._unsaved:
            try:
                recorder.save(recorder.study)
            except EnoseError:
                recorder.leave_for_recovery()

    def _guarded(self, action: Callable[[], object]) -> None:
        """Whatever goes wrong: outputs to the safe state, the data so far saved, a plain message."""
        try:
            action()
        except Exception as error:
            message = explain(error)
            self._report(m.Fault(message))
            self._disconnect()
            if self._runner:
                self._runner.stop(message.rstrip("."))
                self._end_cycle(message.rstrip("."))
            elif self._order:
                self._order = None
                self._awake.close()
                self._report(m.Finished(None, message.rstrip("."), began=False))
        self._report(self._status())

    def _obey(self, command: m.Command) -> None:
        runner, recorder = self._runner, self._recorder
        match command:
            case m.Start() if not runner:
                self._order, self._repeat = command, 1
                self._begin_cycle(command)
            case m.Purge() if not runner:
                self._run(CycleRunner(self._connect(), command.protocol, lambda entry: None))
            case m.Switch() if not runner:
                self._set_outputs(self._connect(), {**self._outputs, command.output: command.state})
            case m.Stop():
                self._stop(command.reason)
            case m.Inject() if runner:
                runner.inject()
            case m.Extend() if runner:
                runner.extend(command.seconds)
            case m.Note() if runner:
                runner.note(command.text, command.elapsed_s)
            case m.Relabel() if recorder:
                recorder.add(Relabelled(replace(recorder.recording.outline.details, label=command.label)))
            case m.Connect():
                self._connect()
            case m.SetSpeed():
                self._speed = command.speed
            case m.SaveElsewhere():
                waiting, self._unsaved = self._unsaved, []
                for each in waiting:
                    self._save(each, Study(command.study))
            case m.Leave() if not self._leaving:
                self._leaving = command
                if runner and not (recorder and (runner.exposed or command.finish)):
                    self._stop(LEFT_ALONE)

    def _step(self) -> None:
        connection, runner = self._connection, self._runner
        if connection is None:
            time.sleep(READ_INTERVAL_S)
            return
        device = connection.device
        # A person is in the loop while idle and before an injection, so time then runs as in life.
        device.set_speed(self._speed if runner and not runner.awaiting_injection else 1.0)
        block = runner.step() if runner else device.read(math.inf)
        connection.watchdog.check(block)
        self._show(block)
        for warning in connection.take_warnings():
            self._warn(warning)
        if (ambient := connection.take_ambient()) and self._recorder:
            self._recorder.add(Ambient(device.delivered_s, ambient))
        if runner and runner.finished:
            self._set_outputs(device, device.rig.safe_state)
            self._end_cycle("")
        elif runner and runner.awaiting_injection and self._leaving:
            self._stop(LEFT_ALONE)

    def _show(self, block: Block) -> None:
        if len(block.time_s):
            self._report(m.Readings(self._trace, block.time_s - self._zero_s, block.values))

    def _connect(self) -> Device:
        if self._connection is None:
            self._connection = Connection(self._source)
            self._trace, self._zero_s = self._trace + 1, 0.0
            self._outputs = self._source.rig.safe_state
        return self._connection.device

    def _disconnect(self) -> None:
        connection, self._connection = self._connection, None
        self._outputs = self._source.rig.safe_state
        if connection and (problem := connection.close()):
            self._report(m.Fault(problem, "outputs"))

    def _set_outputs(self, device: Device, states: dict[str, bool]) -> None:
        device.set_outputs(states)
        self._outputs = states

    def _begin_cycle(self, order: m.Start) -> None:
        device = self._connect()
        self._awake.close()
        self._awake.enter_context(keeping_awake(device))
        device.begin_cycle(order.sample)
        outline = outline_of(device, order.protocol, order.details, self._source.original)
        if outline.origin != "replayed" and order.holds_simulated not in (None, outline.simulated):
            raise EnoseError("Simulated and real sessions cannot share a study, and this device is of the other kind.")
        self._recorder = Recorder(
            Opening(str(order.study), outline), self._warn, order.protocol.duration_s / device.period_s
        )
        self._rejected_before = self._rejected_lines
        manual = device.rig.injection == "manual" and not self._source.tape
        self._run(CycleRunner(device, order.protocol, self._recorder.add, manual, self._baseline))

    def _run(self, runner: CycleRunner) -> None:
        self._runner = runner
        self._trace, self._zero_s = self._trace + 1, runner.zero_s
        runner.start()

    def _stop(self, reason: str) -> None:
        if self._runner:
            self._runner.stop(reason)
        if self._connection:
            self._set_outputs(self._connection.device, self._source.rig.safe_state)
        if self._runner:
            self._end_cycle(reason)

    def _end_cycle(self, interruption: str) -> None:
        runner, recorder, order = self._runner, self._recorder, self._order
        self._runner = self._recorder = self._order = None
        self._awake.close()
        if runner and recorder and order:
            self._baseline = runner.baseline
            if (rejected := self._rejected_lines - self._rejected_before) > 0:
                runner.remark(f"{rejected} lines from the board were not readings, and were rejected")
            again = self._repeat < order.repeats and not interruption and not self._leaving
            if self._save(recorder, recorder.study, interruption, runner.exposed, again) and again:
                self._order, self._repeat = order, self._repeat + 1
                self._begin_cycle(order)

    def _save(
        self, recorder: Recorder, study: Study, interruption: str = "", exposed: bool = False, again: bool = False
    ) -> bool:
        try:
            path = recorder.save(study)
        except Exception as error:
            self._unsaved.append(recorder)
            self._report(m.Finished(None, interruption, explain(error), exposed))
            return False
        self._report(m.Finished(path, interruption, "", exposed, again))
        return True

    @property
    def _rejected_lines(self) -> int:
        return self._connection.device.rejected_lines if self._connection else 0

    def _warn(self, text: str) -> None:
        self._report(m.Fault(text, "warning"))

    def _status(self) -> m.Status:
        runner, recorder = self._runner, self._recorder
        return m.Status(
            connected=self._connection is not None,
            rejected_lines=self._rejected_lines,
            ambient=self._connection.ambient if self._connection else (),
            outputs=runner.outputs if runner else self._outputs,
            cycle=runner.progress() if runner else None,
            purging=runner is not None and recorder is None,
            session_id=recorder.recording.outline.id if recorder else "",
            repeat=self._repeat,
            repeats=self._order.repeats if self._order else 1,
        )
