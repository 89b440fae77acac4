"""Real processes are stopped and killed. The NI stand-in shows what the outputs then do."""

import os
import re
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest

from enose_gui import api
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.link import InstrumentLink
from enose_gui.storage.journal import journal_folder
from helpers import ROOT, brief_protocol, enose, enose_command, enose_json, ni_rig, posix_only, wait_for

pytestmark = posix_only
SAFE, WASHING, EXPOSING = "00", "10", "01"


def journal_bytes():
    return sum(path.stat().st_size for path in journal_folder().glob("*.journal"))


def wait_until_recording(fake_ni, levels):
    wait_for(lambda: fake_ni.levels == levels)
    size = journal_bytes()
    wait_for(lambda: journal_bytes() > size + 2000)


@pytest.fixture
def running(fake_ni, study):
    """Starts `enose measure`, and gives it and its instrument's process once the outputs are at `levels`."""
    started = []

    def start(levels, *options):
        study.remember(ni_rig())
        study.remember(brief_protocol())
        command = enose_command("measure", study.folder, "--label", "Mint", *options)
        started.append(subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True))
        wait_until_recording(fake_ni, levels)
        (instrument,) = psutil.Process(started[-1].pid).children()
        return started[-1], instrument

    yield start
    for program in started:
        program.kill()
        program.communicate()


def check_kept_and_ready_again(study, fake_ni, status, levels=SAFE):
    (row,) = enose_json("list", study.folder)
    assert (row["status"], row["label"], fake_ni.levels) == (status, "Mint", levels) and row["samples"] > 0
    assert api.read_session(api.measure(study)[0]).info.status == "complete" and fake_ni.levels == SAFE


def ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize(("number", "named"), [("SIGINT", "stopped by the operator"), ("SIGTERM", "told to end")])
def test_ctrl_c_and_sigterm_stop_and_save(running, study, fake_ni, number, named):
    program, _ = running(EXPOSING, "--phase", "exposure=60")
    os.killpg(program.pid, getattr(signal, number))
    assert named in program.stderr.read() and program.wait() == 1
    check_kept_and_ready_again(study, fake_ni, "interrupted")


@pytest.mark.parametrize(
    ("levels", "phase", "status"), [(EXPOSING, "exposure=3", "complete"), (WASHING, "wash=60", "interrupted")]
)
def test_when_the_program_is_killed_an_exposed_cycle_finishes_alone(running, study, fake_ni, levels, phase, status):
    program, instrument = running(levels, "--phase", phase)
    program.kill()
    wait_for(lambda: ended(instrument))
    check_kept_and_ready_again(study, fake_ni, status)


@pytest.mark.parametrize(("how", "named"), [("kill", "Recovered a measurement"), ("terminate", "told to end")])
def test_when_the_instruments_process_is_killed_the_outputs_still_go_safe(running, study, fake_ni, how, named):
    program, instrument = running(EXPOSING, "--phase", "exposure=60")
    getattr(instrument, how)()
    assert named in program.stderr.read() and program.wait() == 1
    check_kept_and_ready_again(study, fake_ni, "interrupted")


def test_when_both_are_killed_the_outputs_hold_until_the_next_start_and_the_data_is_recovered(running, study, fake_ni):
    program, instrument = running(EXPOSING, "--phase", "exposure=60")
    program.send_signal(signal.SIGSTOP)
    instrument.kill()
    program.kill()
    wait_for(lambda: ended(instrument))
    assert "Recovered a measurement (Mint)" in enose("list", study.folder).stderr
    check_kept_and_ready_again(study, fake_ni, "interrupted", EXPOSING)


def test_a_second_copy_can_list_the_study_but_not_disturb_the_rig(running, study, fake_ni):
    program, _ = running(EXPOSING, "--phase", "exposure=60")
    assert "in use by another copy" in enose("measure", study.folder, ok=False).stderr
    assert enose_json("list", study.folder) == [] and fake_ni.levels == EXPOSING
    program.terminate()
    program.wait()
    check_kept_and_ready_again(study, fake_ni, "interrupted")


def run_cycle(link, study, protocol, midway=lambda: None):
    link.send(m.Start(study.folder, protocol, api.Details()))
    midway()
    reports = []
    wait_for(lambda: reports.extend(link.receive(0.1)) or any(isinstance(r, m.Finished) for r in reports))
    path = next(r.path for r in reports if isinstance(r, m.Finished))
    return api.read_session(path), " ".join(r.message for r in reports if isinstance(r, m.Fault))


@pytest.mark.parametrize(
    ("fault", "named", "status", "levels"),
    [
        ("unplugged", "unplugged.*could not be switched off", "interrupted", EXPOSING),
        ("silent", "sent nothing", "interrupted", SAFE),
        (-12345, "error -12345", "interrupted", SAFE),
        (-200279, "readings were lost", "complete", SAFE),
    ],
)
def test_a_device_fault_keeps_the_data_and_the_same_process_runs_the_next_cycle(
    fake_ni, study, fault, named, status, levels
):
    link = InstrumentLink(m.Source(ni_rig()))
    try:
        session, told = run_cycle(
            link,
            study,
            brief_protocol(2),
            lambda: (wait_until_recording(fake_ni, EXPOSING), fake_ni.set("fault", fault)),
        )
        assert re.search(named, told) and (session.info.status, fake_ni.levels) == (status, levels)
        # The stand-in counts from 0 again after an overrun: exactly there, and only there, is a gap.
        restarts = np.flatnonzero(np.diff(session.signal[:, 0] % 0.5) < 0) + 1
        assert [gap.row for gap in session.info.gaps] == restarts.tolist() and len(restarts) == (status == "complete")
        fake_ni.set("fault", "")
        assert run_cycle(link, study, brief_protocol())[0].info.status == "complete" and fake_ni.levels == SAFE
    finally:
        link.leave(wait_s=10)


def test_killed_before_each_disk_write_the_recorder_loses_nothing_that_it_had_written(tmp_path):
    script = ROOT / "tests" / "acquisition" / "kill_recorder.py"
    result = subprocess.run(
        [sys.executable, script, tmp_path],
        capture_output=True,
        text=True,
        env=os.environ | {"PYTHONPATH": str(ROOT / "tests")},
    )
    assert result.returncode == 0, result.stderr
    assert int(result.stdout) > 15
