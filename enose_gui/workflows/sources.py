"""Chooses the rig and the protocol of a measurement."""

from itertools import pairwise
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_drivers.replay import Tape
from enose_drivers.rig import NI_DAQ, SIMULATOR, Rig
from enose_gui import catalogue
from enose_gui.acquisition.messages import Source
from enose_gui.formats.layout import Layout
from enose_gui.formats.sheet import SheetRow
from enose_gui.protocol import Phase, Protocol
from enose_gui.session import Session, usual_step
from enose_gui.storage.session_file import SUFFIX, read_session
from enose_gui.storage.study import Listing, Study
from enose_gui.workflows.importing import read_as_session

REPLAY_PREFIX, SERIAL_PREFIX = "replay:", "serial:"
DEFAULT_PROTOCOL = "default"
RigChoice = Rig | str | Path


def is_simulator(source: Source) -> bool:
    return source.rig.driver == SIMULATOR and source.tape is None


def source_name(source: Source) -> str:
    return f"Replay of {Path(source.original.source).name}" if source.original else source.rig.name


def default_rig(study: Study, listing: Listing) -> Rig | None:
    """The study's own; the simulator only for a new or simulated study."""
    remembered = study.remembered(Rig)
    if listing.simulated is False:
        return remembered if remembered and remembered.driver != SIMULATOR else None
    return remembered or catalogue.load(Rig, SIMULATOR)


def choose_source(study: Study, listing: Listing, rig: RigChoice | None) -> Source:
    if isinstance(rig, str) and rig.startswith(REPLAY_PREFIX):
        return replay_source(Path(rig.removeprefix(REPLAY_PREFIX)), study.remembered(Layout))
    chosen = default_rig(study, listing) if rig is None else load_rig(rig)
    if chosen is None:
        raise EnoseError("This study holds real sessions and has no rig yet. Name one with --rig.")
    check_rig_suits(listing, chosen)
    return Source(chosen)


def load_rig(rig: RigChoice) -> Rig:
    """serial:PORT listens to the board, which takes a few seconds."""
    if isinstance(rig, str) and rig.startswith(SERIAL_PREFIX):
        from enose_drivers.discovery import draft_serial

        return draft_serial(rig.removeprefix(SERIAL_PREFIX)).rig
    return catalogue.load(Rig, rig)


def check_rig_suits(listing: Listing, rig: Rig) -> None:
    # Whether an NI device is simulated shows only once it is open, and the instrument checks then.
    if rig.driver != NI_DAQ:
        listing.check_admits(simulated=rig.driver == SIMULATOR)


def choose_protocol(study: Study, source: Source, protocol: Protocol | str | Path | None = None) -> Protocol:
    if source.original and source.tape:
        if protocol is not None:
            raise EnoseError("A replay follows the phases of its recording, so it takes no protocol.")
        return _protocol_of_replay(source)
    return catalogue.load(Protocol, protocol or study.remembered(Protocol) or DEFAULT_PROTOCOL)


def replay_source(path: Path, saved_layout: Layout | None = None) -> Source:
    """`path` is a session, or any recording that can be imported."""
    path = path.resolve()
    session: Session = (
        read_session(path) if path.suffix.lower() == SUFFIX else read_as_session(SheetRow(path), saved_layout)
    )
    info = session.info
    edges_s = np.append(session.time, session.time[-1] + usual_step(session.time)) - session.time[0]
    original = replace(info, source=str(path), source_digest=info.source_digest or info.id)
    return Source(info.rig, Tape(edges_s, session.signal, info.clock, info.simulated), original)


def _protocol_of_replay(source: Source) -> Protocol:
    assert source.original and source.tape
    info, edges_s = source.original, source.tape.edges_s
    names = {span.start: span.name for span in info.phases}
    rows = sorted({0, info.samples, *names, *(span.stop for span in info.phases)})
    outputs = {phase.name: phase.outputs for phase in info.protocol.phases} if info.protocol else {}
    phases: list[Phase] = []
    for start, stop in pairwise(rows):
        name = names.get(start) or ("recording" if not names else "after" if stop == info.samples else "before")
        if any(phase.name == name for phase in phases):
            name = f"{name} {len(phases) + 1}"
        phases.append(Phase(name, float(edges_s[stop] - edges_s[start]), outputs.get(name, {})))
    return Protocol("Replay", tuple(phases))
