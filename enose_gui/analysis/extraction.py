"""Reads sessions into a dataset, and says which cannot be used."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import msgspec
import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.analysis import feature_cache
from enose_gui.analysis.dataset import Dataset, Row
from enose_gui.analysis.features import Description, Facts, check_features, column_names, describe
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.signature import THE_REST, Signature, usual_signature
from enose_gui.jobs import Job
from enose_gui.labels import normal_name
from enose_gui.response.curves import spans_read, why_not_whole
from enose_gui.response.quality import had_no_response
from enose_gui.session import Session, SessionInfo
from enose_gui.storage.session_file import read_session
from enose_gui.storage.study import Entry


def why_set_aside(info: SessionInfo) -> str:
    return "it is excluded" if info.details.excluded else "it is a replay" if info.origin == "replayed" else ""


def why_not_training(info: SessionInfo, phases: Sequence[str] = ()) -> str:
    if reason := why_set_aside(info):
        return reason
    if info.details.role != "sample":
        return f"it is a {info.details.role}"
    return why_not_whole(info, phases) or ("" if info.details.label.strip() else "it has no label")


def missed_injections(entries: Sequence[Entry]) -> dict[Path, str]:
    """Measured runs with no response, unless most of their class have none, as with clean air."""
    silent = [entry for entry in entries if had_no_response(entry.info) and entry.info.origin != "imported"]
    if not silent:
        return {}
    sizes, failed = (Counter(e.info.details.label.casefold() for e in some) for some in (entries, silent))
    return {
        entry.path: "no sensor responded, as if no sample came in"
        for entry in silent
        if 2 * failed[label := entry.info.details.label.casefold()] <= sizes[label]
    }


def for_training(entries: Sequence[Entry], settings: Features, job: Job) -> Dataset:
    """Of sessions from several rigs or protocols, the largest set that fits together is used."""
    usable: dict[str, Entry] = {}
    left_out = {}
    for entry in entries:
        copy = "it is a copy of another session" if entry.info.id in usable else ""
        if reason := why_not_training(entry.info, settings.phases) or copy:
            left_out[entry.address] = reason
        else:
            usable[entry.info.id] = entry
    missed = missed_injections(list(usable.values()))
    left_out |= {entry.address: missed[entry.path] for entry in usable.values() if entry.path in missed}
    usable = {key: entry for key, entry in usable.items() if entry.path not in missed}
    if not usable:
        return Dataset([], (), np.empty((0, 0)), np.empty((0, 0)), None, left_out)
    usual = usual_signature(Signature.of(entry.info, settings) for entry in usable.values())
    data = extract(list(usable.values()), settings, usual, THE_REST, job)
    return replace(data, left_out=left_out | data.left_out)


def extract(entries: Sequence[Entry], settings: Features, signature: Signature, owner: str, job: Job) -> Dataset:
    """`owner` names whose signature it is, for the reasons in `left_out`."""
    check_features(settings)
    if unknown := [
        m for m in settings.masked if m.casefold() not in {name.casefold() for name in signature.channel_names}
    ]:
        raise EnoseError(
            f"There is no sensor '{unknown[0]}' to mask. The sensors are: {', '.join(signature.channel_names)}."
        )
    difference = cache(lambda other: signature.difference(other, owner))
    differences = [difference(Signature.of(entry.info, settings)) for entry in entries]
    left_out = {entry.address: why for entry, why in zip(entries, differences, strict=True) if why}
    fitting = [entry for entry, why in zip(entries, differences, strict=True) if not why]
    wanted = feature_cache.key_for(settings, signature.channel_names)
    keys = {
        entry.path: feature_cache.key_for(wanted, entry.info.id, entry.stamp or entry.path.stat().st_mtime_ns)
        for entry in fitting
    }
    known: dict[str, Description | str] = dict(feature_cache.recall(list(keys.values())))
    unread = [path for path, key in keys.items() if key not in known]
    read = job.map(partial(_describe_file, settings, signature), unread, "Reading sessions")
    fresh = {keys[path]: result for path, result in zip(unread, read, strict=True)}
    if len(fresh) > 1:
        feature_cache.remember({key: result for key, result in fresh.items() if not isinstance(result, str)})
    known |= fresh
    described = []
    for entry in fitting:
        if isinstance(result := known[keys[entry.path]], str):
            left_out[entry.address] = result.rstrip(".")
        else:
            described.append((entry, result))
    return replace(_dataset(described, settings, signature), left_out=left_out)


def extract_read(path: Path, sessions: Sequence[Session], settings: Features, signature: Signature) -> Dataset:
    """For recordings that are in no study."""
    described = [(Entry(path, s.info), describe(_in_order(s, signature), settings)) for s in sessions]
    return _dataset(described, settings, signature)


def _describe_file(settings: Features, signature: Signature, path: Path) -> Description | str:
    try:
        return describe(_in_order(read_session(path), signature), settings)
    except EnoseError as error:
        return str(error)


def _in_order(session: Session, signature: Signature) -> Session:
    """The same sensors may come in another order."""
    rig = session.info.rig
    order = signature.order_of(Signature.of(session.info, Features()))
    if order == sorted(order):
        return session
    columns = [rig.gas_columns[index] for index in order]
    rig = msgspec.structs.replace(rig, channels=tuple(rig.channels[column] for column in columns))
    return Session(msgspec.structs.replace(session.info, rig=rig), session.time, session.signal[:, columns])


def _dataset(described: list[tuple[Entry, Description]], settings: Features, signature: Signature) -> Dataset:
    names = column_names(settings, signature.channel_names)
    rows = [_row(entry, description.facts) for entry, description in described]
    values = np.array([d.values for _, d in described]).reshape(len(rows), len(names))
    peaks = np.array([d.facts.peaks for _, d in described]).reshape(len(rows), len(signature.channels))
    return Dataset(rows, names, values, peaks, signature)


def _row(entry: Entry, facts: Facts) -> Row:
    info, details = entry.info, entry.info.details
    stated = (details.temperature_c, details.humidity_pct)
    return Row(
        source=entry.source,
        metadata=_metadata(info),
        id=identity(info),
        path=entry.path,
        problem=facts.problem,
        faults=facts.faults,
        flat=facts.flat,
        no_response=had_no_response(info),
        failed=tuple(finding.channel for finding in info.quality if finding.level == "fail"),
        started=f"{info.started:%Y-%m-%dT%H:%M:%S}" if info.started else "",
        components=details.components,
        baseline=facts.baseline,
        climate=tuple(own if said is None else said for said, own in zip(stated, facts.climate, strict=False)),
        missing=facts.missing,
        # Measured sessions differ only by the odd row that a late switch moves.
        length=0 if info.protocol else sum(span.stop - span.start for span in spans_read(info)),
    )


def identity(info: SessionInfo) -> str:
    """The same for a recording, each import of it and each replay of those."""
    return info.source_digest or info.id


def _metadata(info: SessionInfo) -> dict[str, str]:
    details = info.details
    return {
        **{normal_name(name): value for name, value in details.extra.items()},
        "label": details.label,
        "group": details.group,
        "day": info.day.isoformat() if info.day else "",
        "operator": details.operator,
    }
