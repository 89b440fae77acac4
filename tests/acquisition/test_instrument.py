import itertools
import shutil
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from enose_drivers.simulator import Simulator
from enose_gui import api, catalogue
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.instrument import Instrument
from enose_gui.protocol import Protocol
from enose_gui.storage.journal import JournalWriter, journal_folder
from enose_gui.workflows import measuring, sources
from helpers import make_session, short_protocol, simulator_rig

SAFE = {"pump": False, "valve": False}


class Bench:
    """Runs the instrument in this process, flat out."""

    def __init__(self, study, **rig):
        self.study, self.reports = study, []
        self.instrument = Instrument(m.Source(simulator_rig(**rig)), self.reports.append)
        self.send(m.SetSpeed(0))

    def send(self, command):
        self.instrument.obey(command)

    def start(self, protocol=None, repeats=1):
        self.send(m.Start(self.study.folder, protocol or short_protocol(), api.Details(label="Mint"), repeats, "Mint"))

    def of_kind(self, kind):
        return [report for report in self.reports if isinstance(report, kind)]

    @property
    def status(self):
        return self.of_kind(m.Status)[-1]

    def run_until(self, condition=lambda cycle: False):
        while self.status.cycle and not condition(self.status.cycle):
            self.instrument.step()

    def session(self):
        self.run_until()
        return api.read_session(self.of_kind(m.Finished)[-1].path)


def spans(session):
    return [(span.name, span.stop - span.start, span.whole) for span in session.info.phases]


def test_the_default_cycle_switches_on_time_and_saves_34000_rows(study):
    bench = Bench(study)
    bench.start(catalogue.load(Protocol, "default"))
    session = bench.session()
    assert session.signal.shape == (34_000, 16)
    assert spans(session) == [("baseline", 2000, True), ("exposure", 20_000, True), ("clean", 12_000, True)]
    np.testing.assert_allclose(session.time, np.arange(34_000) / 100, atol=1e-9)
    assert [(e.text, e.time_s, e.planned_s) for e in session.info.events] == [
        ("wash", -340, -340),
        ("exposure", 20, 20),
        ("clean", 220, 220),
    ]
    seen = {s.cycle.phase_index: (s.outputs["pump"], s.outputs["valve"]) for s in bench.of_kind(m.Status) if s.cycle}
    assert seen == {0: (True, False), 1: (False, True), 2: (True, False)}
    assert bench.status.outputs == SAFE and not list(journal_folder().iterdir())
    assert (session.info.origin, session.info.simulated, session.info.gaps) == ("simulated", True, ())


def test_with_manual_injection_the_wash_goes_on_and_the_baseline_ends_at_the_key(study):
    bench = Bench(study, injection="manual")
    bench.start()
    bench.run_until(lambda cycle: cycle.elapsed_s > 30.1)
    assert bench.status.cycle.awaiting_injection and bench.status.outputs["pump"]
    before_key = np.concatenate([readings.values for readings in bench.of_kind(m.Readings)])
    bench.send(m.Inject())
    session = bench.session()
    assert spans(session) == [("baseline", 300, True), ("exposure", 2000, True), ("clean", 800, True)]
    assert np.array_equal(session.signal[:300], before_key[-300:])


def test_the_wash_can_be_extended_but_not_the_exposure_and_notes_and_a_new_label_are_kept(study):
    bench = Bench(study)
    bench.start()
    bench.send(m.Extend(60))
    bench.run_until(lambda cycle: cycle.exposed)
    for command in (m.Extend(60), m.Note("door opened", 95.0), m.Relabel("Sage")):
        bench.send(command)
    session = bench.session()
    assert session.info.events[0].time_s == -87 and session.info.samples == 3100
    assert [(e.time_s, e.text) for e in session.info.events if e.kind == "note"] == [(8.0, "door opened")]
    assert session.info.details.label == "Sage"


@pytest.mark.parametrize(("phase", "last"), [(0, "baseline"), (1, "exposure"), (2, "clean")])
def test_stop_in_any_phase_is_safe_keeps_the_data_and_allows_another_cycle(study, phase, last):
    bench = Bench(study)
    bench.start(short_protocol(wash=100, exposure=100, clean=100), repeats=3)
    bench.run_until(lambda cycle: cycle.elapsed_s > 100 * phase)
    bench.send(m.Stop())
    stopped = bench.session()
    assert bench.status.outputs == SAFE and stopped.info.status == "interrupted"
    assert (stopped.info.phases[-1].name, stopped.info.phases[-1].whole) == (last, False)
    bench.start()
    assert bench.session().info.status == "complete" and len(study.listing().entries) == 2


def test_repeats_give_a_session_each_and_a_purge_gives_none(study):
    bench = Bench(study)
    bench.start(repeats=3)
    bench.run_until()
    assert [report.more_to_come for report in bench.of_kind(m.Finished)] == [True, True, False]
    bench.send(measuring.purge_for(short_protocol()))
    assert bench.status.purging and bench.status.outputs == {"pump": True, "valve": False}
    bench.run_until()
    assert bench.status.outputs == SAFE and len(study.listing().entries) == 3


@pytest.mark.parametrize(
    ("exposed", "finish", "status"),
    [(False, False, "interrupted"), (True, False, "complete"), (False, True, "complete")],
)
def test_left_alone_it_finishes_only_an_exposed_cycle_unless_asked(study, exposed, finish, status):
    bench = Bench(study)
    bench.start(short_protocol(wash=100), repeats=2)
    bench.run_until(lambda cycle: cycle.exposed if exposed else cycle.elapsed_s > 0)
    bench.send(m.Leave(finish))
    assert bench.session().info.status == status
    assert bench.instrument.done and bench.status.outputs == SAFE and len(study.listing().entries) == 1


def test_when_the_study_is_gone_the_journal_stays_and_another_folder_takes_the_session(study, tmp_path):
    bench = Bench(study)
    bench.start()
    shutil.rmtree(study.folder)
    bench.run_until()
    assert "is kept in" in bench.of_kind(m.Finished)[-1].unsaved and list(journal_folder().glob("*.journal"))
    bench.send(m.SaveElsewhere(tmp_path))
    assert bench.session().info.samples == 3100 and not list(journal_folder().iterdir())


@pytest.mark.parametrize("rate_hz", [None, 1.7])
@pytest.mark.parametrize("phases", [(), (("baseline", 3, 10), ("exposure", 10, 40))])
def test_a_replay_gives_back_the_recording(study, rate_hz, phases):
    original = make_session(np.random.default_rng(0).normal(size=(50, 3)), "Mint", rate_hz, phases)
    (path,) = api.measure(study, f"{sources.REPLAY_PREFIX}{study.add(original)}", speed=0)
    replayed = api.read_session(path)
    assert np.array_equal(replayed.signal, original.signal)
    np.testing.assert_allclose(replayed.time, original.time, atol=1e-6)
    info = replayed.info
    assert (info.origin, info.rate_hz, info.phases, info.details.label) == (
        "replayed",
        rate_hz,
        original.info.phases,
        "",
    )


def test_too_little_free_space_is_refused_before_any_output_moves(study, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda folder: SimpleNamespace(free=2**20))
    bench = Bench(study)
    bench.start()
    assert "MB free" in bench.of_kind(m.Finished)[-1].interruption
    assert all(status.outputs == SAFE for status in bench.of_kind(m.Status))


def test_when_the_disk_fills_up_the_cycle_goes_on_in_memory_and_is_saved_once_there_is_room(study, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    bench = Bench(study)
    bench.start()
    with monkeypatch.context() as disk:
        disk.setattr(JournalWriter, "_write", full)
        disk.setattr(Path, "write_bytes", full)
        bench.run_until()
    assert "No space left" in bench.of_kind(m.Fault)[0].message and "in memory" in bench.of_kind(m.Finished)[-1].unsaved
    assert bench.status.outputs == SAFE
    bench.send(m.SaveElsewhere(study.folder))
    assert (bench.session().info.status, bench.session().info.samples) == ("complete", 3100)
    bench.start()
    assert bench.session().info.status == "complete"


@pytest.mark.parametrize(("refusals", "saved_at_once"), [(3, True), (10**6, False)])
def test_a_scanner_that_holds_the_new_file_is_waited_for_and_never_costs_the_session(
    study, monkeypatch, refusals, saved_at_once
):
    rename, tries = Path.replace, itertools.count()

    def held(source, target):
        if next(tries) < refusals:
            raise PermissionError(13, "Permission denied")
        return rename(source, target)

    bench = Bench(study)
    bench.start()
    with monkeypatch.context() as scanner:
        scanner.setattr(Path, "replace", held)
        bench.run_until()
        bench.instrument.shut_down()
    assert bool(study.listing().entries) == saved_at_once
    assert [entry.info.status for entry in api.list_sessions(study).entries] == ["complete"]


def test_the_pc_is_kept_awake_during_a_real_cycle_only(study, monkeypatch):
    awake = []

    @contextmanager
    def running(on_fail):
        awake.append(True)
        yield
        awake.append(False)

    monkeypatch.setattr("wakepy.keep.running", running)
    monkeypatch.setattr(Simulator, "can_hang", True)
    bench = Bench(study)
    bench.start()
    assert awake == [True]
    bench.run_until()
    assert awake == [True, False]
