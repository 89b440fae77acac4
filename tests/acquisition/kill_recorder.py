"""Runs one cycle again and again, dying before its first disk write, then its second, and so on.

After each death it recovers and checks the study. It prints the number of deaths.
"""

import itertools
import os
import sys
import threading
from pathlib import Path

import numpy as np

from enose_drivers.device import Block
from enose_drivers.simulator import Simulator
from enose_gui import api
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.instrument import Instrument
from enose_gui.storage.journal import JournalWriter, journal_folder
from helpers import short_protocol, simulator_rig


def run_cycle(study, fatal_write, tally):
    writes = itertools.count()

    def mortal(owner, name, halfway=None):
        original = getattr(owner, name)

        def wrapper(*arguments, **options):
            if threading.current_thread() is threading.main_thread() and next(writes) == fatal_write:
                if halfway:
                    original(arguments[0], arguments[1][: len(arguments[1]) // 2])
                os._exit(9)
            return original(*arguments, **options)

        setattr(owner, name, wrapper)

    for owner, name in ((JournalWriter, "_write"), (Path, "write_bytes")):
        mortal(owner, name, halfway=True)
    for owner, name in ((JournalWriter, "append"), (os, "fsync"), (Path, "replace"), (Path, "unlink")):
        mortal(owner, name)
    append = JournalWriter.append
    JournalWriter.append = lambda writer, entry: (
        append(writer, entry),
        isinstance(entry, Block) and os.write(tally, b"." * len(entry.time_s)),
    )
    Simulator.FLAT_OUT_BLOCK_S = 1
    instrument = Instrument(m.Source(simulator_rig(rate_hz=5.0, options={"seed": 1})), lambda report: None)
    for command in (
        m.SetSpeed(0),
        m.Start(study.folder, short_protocol(wash=2, exposure=2, clean=2), api.Details(), 1, "Mint"),
        m.Leave(True),
    ):
        instrument.obey(command)
    while not instrument.done:
        instrument.step()
    os._exit(0)


def attempt(fatal_write):
    study = api.Study(Path(sys.argv[1]) / str(fatal_write))
    study.prepare_for_writing()
    reader, tally = os.pipe()
    if not (child := os.fork()):
        run_cycle(study, fatal_write, tally)
    os.close(tally)
    died = os.waitpid(child, 0)[1] != 0
    journaled_rows = len(os.read(reader, 1000))
    listing = api.list_sessions(study)
    assert (
        not listing.damaged
        and len(listing.entries) == bool(journaled_rows)
        and not list(journal_folder().glob("*.journal"))
    )
    signal = api.read_session(listing.entries[0].path).signal if listing.entries else np.empty((0, 16))
    assert len(signal) == journaled_rows
    return died, signal


_, whole = attempt(-1)
for deaths in itertools.count():
    died, signal = attempt(deaths)
    assert np.array_equal(signal, whole[: len(signal)])
    if not died:
        break
print(deaths)
