import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from enose_drivers.device import Block
from enose_drivers.simulator import Simulator
from enose_gui import api
from enose_gui.acquisition.outline import outline_of
from enose_gui.acquisition.recovery import recover, recover_all
from enose_gui.acquisition.runner import CycleRunner
from enose_gui.storage import journal
from enose_gui.storage.recording import Opening, Recording
from helpers import short_protocol, simulator_rig


def cycle_entries(folder="nowhere"):
    device, protocol = Simulator(simulator_rig(rate_hz=5.0), 1), short_protocol(wash=3, exposure=4, clean=3)
    device.FLAT_OUT_BLOCK_S = 0.4
    device.set_speed(0)
    entries = [Opening(str(folder), outline_of(device, protocol, api.Details(label="Mint")))]
    runner = CycleRunner(device, protocol, entries.append)
    runner.start()
    while not runner.finished:
        runner.step()
    return entries


def session_of(entries):
    if not entries:
        return None
    recording = Recording(entries[0])
    for entry in entries[1:]:
        recording.add(entry)
    return recording.session()


ENTRIES = cycle_entries()
WHOLE = session_of(ENTRIES)
CONTENT = journal.MAGIC + b"".join(map(journal.encode, ENTRIES))
ENDS = len(journal.MAGIC) + np.cumsum([len(journal.encode(entry)) for entry in ENTRIES])


def check_is_a_right_beginning(content, intact_bytes):
    entries = list(journal.decode(content))
    assert len(entries) >= (intact_bytes >= ENDS).sum()
    rows = sum(len(entry.time_s) for entry in entries if isinstance(entry, Block))
    session = session_of(entries)
    assert (session is None) == (rows == 0)
    if session:
        assert np.array_equal(session.signal, WHOLE.signal[:rows])
        assert (session.info.status == "complete") == (len(entries) == len(ENTRIES))


def test_a_journal_cut_at_any_byte_gives_exactly_its_whole_records():
    for cut in range(len(CONTENT) + 1):
        entries = list(journal.decode(CONTENT[:cut]))
        assert len(entries) == (cut >= ENDS).sum()
    for cut in (*ENDS, *(ENDS - 1)):
        check_is_a_right_beginning(CONTENT[:cut], cut)


@given(st.integers(0, len(CONTENT)), st.binary(max_size=300) | st.just(bytes(500)))
def test_rubbish_after_the_cut_never_becomes_a_row(cut, tail):
    check_is_a_right_beginning(CONTENT[:cut] + tail, cut)


def write_journal(entries):
    writer = journal.JournalWriter(entries[0])
    for entry in entries[1:]:
        writer.append(entry)
    return writer


def test_an_abandoned_journal_is_recovered_once_and_a_live_one_is_left_alone(study):
    writer = write_journal(cycle_entries(study.folder)[:-4])
    assert recover_all() == []
    writer.close(delete=False)
    told = []
    (entry,) = api.list_sessions(study, tell=told.append).entries
    assert (entry.info.status, entry.info.details.label) == ("interrupted", "Mint")
    assert "Recovered" in told[0] and not list(journal.journal_folder().iterdir())


def test_recovery_does_not_overwrite_a_session_that_was_saved_and_then_edited(study):
    entries = cycle_entries(study.folder)
    write_journal(entries).close(delete=False)
    api.edit_sessions(study, [study.add(session_of(entries))], label="Sage")
    assert api.list_sessions(study).labels == ["Sage"]
    assert not list(journal.journal_folder().iterdir())


def test_a_journal_whose_study_is_gone_stays_until_it_is_given_another(study, tmp_path):
    write_journal(cycle_entries(study.folder)).close(delete=False)
    shutil.rmtree(study.folder)
    (stranded,) = recover_all()
    assert stranded.path is None and "is gone" in stranded.message and stranded.journal.exists()
    saved = recover(stranded.journal, api.Study(tmp_path)).path
    assert np.array_equal(api.read_session(saved).signal, WHOLE.signal)


@pytest.mark.parametrize("damage", [lambda c: c.replace(b"journal 1", b"journal 2"), lambda c: c[:60] + b"?" + c[61:]])
def test_a_journal_that_cannot_be_read_is_never_deleted(damage):
    (path := journal.journal_folder() / "x.journal").write_bytes(damage(CONTENT))
    assert recover_all()[0].path is None and path.exists()
