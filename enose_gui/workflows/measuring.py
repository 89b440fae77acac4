"""Runs cycles on an instrument and saves them in a study."""

import math
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from enose_drivers import odours
from enose_drivers.errors import EnoseError
from enose_drivers.rig import Rig
from enose_gui.acquisition import messages as m
from enose_gui.acquisition.link import InstrumentLink
from enose_gui.acquisition.recovery import recover_all
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.signature import Signature
from enose_gui.protocol import Phase, Protocol
from enose_gui.session import Details, SessionInfo
from enose_gui.storage.study import Listing, Study
from enose_gui.workflows.editing import spelt_as_in
from enose_gui.workflows.sources import RigChoice, check_rig_suits, choose_protocol, choose_source, is_simulator
from enose_gui.workflows.studies import as_study, list_sessions

INSTRUMENT_DIED = "The instrument's process ended unexpectedly."


def prepare_start(
    study: Study,
    listing: Listing,
    source: m.Source,
    protocol: Protocol,
    details: Details,
    repeats: int = 1,
    sample: str = "",
) -> m.Start:
    """Check all that can be checked before a specimen is used."""
    protocol.check_runs_on(source.rig)
    study.prepare_for_writing()
    if source.tape is None:
        check_rig_suits(listing, source.rig)
        if study.remembered(Rig) is None:
            study.remember(source.rig)
    details = spelt_as_in(listing, details)
    if repeats > 1 and not details.group and source.rig.injection == "automatic" and not is_simulator(source):
        # Nobody changes the vial between these cycles, so they are not independent.
        details = replace(details, group=f"repeats-{uuid.uuid4().hex[:6]}")
    sample = odours.CLEAN_AIR if details.role == "blank" else sample or details.label or odours.SAMPLE_NAMES[0]
    prompted = protocol if source.tape else protocol.with_prompts_for(source.rig)
    return m.Start(study.folder, prompted, details, repeats, sample, listing.simulated)


def adopt_rig(study: Study, source: m.Source) -> str:
    """Once another rig has given a session, it becomes the study's. Gives what to tell the user."""
    if source.tape or study.remembered(Rig) in (None, source.rig):
        return ""
    study.remember(source.rig)
    return f"The study's rig is now '{source.rig.name}'. The earlier one's file is in {study.trash_folder}."


def why_unlike_the_last(listing: Listing, source: m.Source, protocol: Protocol) -> str:
    """Said at the start of the wash, while Stop still saves the specimen."""
    last = next((entry.info for entry in reversed(listing.entries) if entry.info.origin != "replayed"), None)
    if last is None or source.tape:
        return ""
    outline = SessionInfo(
        origin="measured", simulated=last.simulated, rig=source.rig, protocol=protocol, clock="device"
    )
    if why := Signature.of(last, Features()).difference(Signature.of(outline, Features()), "the last session"):
        return f"This cycle differs from the last one, so the two may not train together: {why}."
    return ""


def purge_for(protocol: Protocol) -> m.Purge:
    """Air through the chamber, as in the protocol's last phase after the exposure, or else its first."""
    after = protocol.phases[protocol.exposure_index + 1 :]
    model = after[-1] if after else protocol.phases[0]
    return m.Purge(Protocol("Purge", (Phase("purge", model.duration_s, model.outputs, recorded=False),)))


@dataclass
class Watcher:
    """Hears how a measurement goes. `commands` are sent on to the instrument, from any thread."""

    on_status: Callable[[m.Status], None] = lambda status: None
    on_message: Callable[[str], None] = lambda message: None
    commands: list[m.Command] = field(default_factory=list)


def measure(
    study: Study | Path | str,
    rig: RigChoice | None = None,
    protocol: Protocol | str | Path | None = None,
    *,
    details: Details | None = None,
    phases: Mapping[str, float] | None = None,
    speed: float = 1.0,
    repeats: int = 1,
    sample: str = "",
    watcher: Watcher | None = None,
) -> list[Path]:
    """Run `repeats` cycles, and give their sessions. `phases` changes durations, in seconds.

    If a cycle is cut short, what it recorded is saved and the error says where.
    """
    study, watcher = as_study(study), watcher or Watcher()
    listing = list_sessions(study, tell=watcher.on_message) if study.folder.is_dir() else Listing([], {})
    source = choose_source(study, listing, rig)
    if not 0 <= speed < math.inf or (speed != 1 and not (source.tape or is_simulator(source))):
        raise EnoseError("A speed is for the simulator and for replays only, and is 0 (flat out) or more.")
    if phases and source.tape:
        raise EnoseError("A replay follows the phases of its recording, so they cannot be changed.")
    cycle = choose_protocol(study, source, protocol)
    cycle = cycle.with_durations(phases) if phases else cycle
    start = prepare_start(study, listing, source, cycle, details or Details(), repeats, sample)
    if warning := why_unlike_the_last(listing, source, cycle):
        watcher.on_message(warning)
    link = InstrumentLink(source)
    link.send(m.SetSpeed(speed))
    link.send(start)
    try:
        paths = _follow(link, source, watcher)
    finally:
        link.leave(wait_s=10)
    with suppress(EnoseError):  # the sessions are saved, which matters more
        if news := adopt_rig(study, source):
            watcher.on_message(news)
    return paths


def _follow(link: InstrumentLink, source: m.Source, watcher: Watcher) -> list[Path]:
    paths: list[Path] = []
    faults: list[str] = []
    while True:
        try:
            while watcher.commands:
                link.send(watcher.commands.pop(0))
            for report in link.receive(wait_s=0.05):
                match report:
                    case m.Status():
                        watcher.on_status(report)
                    case m.Fault(kind="warning"):
                        watcher.on_message(report.message)
                    case m.Fault():
                        faults.append(report.message)
                    case m.Gone():
                        unsafe = InstrumentLink.make_safe(source)
                        raise EnoseError(
                            " ".join([INSTRUMENT_DIED, *(r.message for r in recover_all()), unsafe]).strip()
                        )
                    case m.Finished() if report.interruption or report.unsaved or not report.path:
                        others = [fault for fault in faults if fault.rstrip(".") != report.interruption]
                        raise EnoseError(" ".join([describe_ending(report), *others]))
                    case m.Finished(path=Path() as path):
                        paths.append(path)
                        if not report.more_to_come:
                            return paths
        except KeyboardInterrupt:
            link.send(m.Stop())


def describe_ending(report: m.Finished, brief: bool = False) -> str:
    if not report.began:
        return f"{report.interruption}."
    cause = f"The cycle ended early: {report.interruption}. " if report.interruption else ""
    if report.unsaved:
        return cause + report.unsaved
    if report.path is None:
        return cause + "Nothing had been recorded."
    where = "" if brief else f" as {report.path}"
    return f"{cause}What was recorded is saved{where}, marked as interrupted."
