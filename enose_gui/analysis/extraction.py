"""Reads sessions into a dataset, and says which cannot be used."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import Dataset, Row
from enose_gui.analysis.features import Description, check_features, column_names, describe
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.signature import Signature
from enose_gui.jobs import Job
from enose_gui.labels import normal_name
from enose_gui.response.curves import why_not_whole
from enose_gui.session import Session, SessionInfo
from enose_gui.storage.session_file import read_session
from enose_gui.storage.study import Entry

_MOST_REMEMBERED = 20_000
# A session's readings never change, so its id is enough of a key.
_remembered: dict[tuple[str, Features, tuple[str, ...]], Description] = {}


def why_not_training(info: SessionInfo, phases: Sequence[str] = ()) -> str:
    if info.details.excluded:
        return "it is excluded"
    if info.origin == "replayed":
        return "it is a replay"
    if info.details.role != "sample":
        return f"it is a {info.details.role}"
    return why_not_whole(info, phases) or ("" if info.details.label.strip() else "it has no label")


def for_training(entries: Sequence[Entry], settings: Features, job: Job) -> Dataset:
    """Of sessions from several rigs or protocols, the largest set that fits together is used."""
    usable: dict[str, Entry] = {}
    left_out = {}
    for entry in entries:
        copy = "it is a copy of another session" if entry.info.id in usable else ""
        if reason := why_not_training(entry.info, settings.phases) or copy:
            left_out[entry.source] = reason
        else:
            usable[entry.info.id] = entry
    counts = Counter(Signature.of(entry.info, settings.phases) for entry in usable.values())
    if not counts:
        return Dataset([], (), np.empty((0, 0)), np.empty((0, 0)), None, left_out)

    def support(candidate: Signature) -> tuple[bool, int, int]:
        fitting = sum(count for other, count in counts.items() if not candidate.difference(other, ""))
        return not candidate.simulated, counts[candidate], fitting

    data = extract(list(usable.values()), settings, max(counts, key=support), "the rest of the study", job)
    return replace(data, left_out=left_out | data.left_out)


def extract(entries: Sequence[Entry], settings: Features, signature: Signature, owner: str, job: Job) -> Dataset:
    """`owner` names whose signature it is, for the reasons in `left_out`."""
    check_features(settings)
    differences = [signature.difference(Signature.of(entry.info, settings.phases), owner) for entry in entries]
    left_out = {entry.source: why for entry, why in zip(entries, differences, strict=True) if why}
    fitting = [entry for entry, why in zip(entries, differences, strict=True) if not why]
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    channels = tuple(signature.channel_names)
    known = {entry.path: _remembered.get((entry.info.id, settings, channels)) for entry in fitting}
    unread = [path for path, description in known.items() if description is None]
    read = job.map(partial(_describe_file, settings, signature), unread, "Reading sessions")
    fresh = dict(zip(unread, read, strict=True))
    described = []
    for entry in fitting:
        result = known[entry.path] or fresh[entry.path]
        if isinstance(result, str):
            left_out[entry.source] = result.rstrip(".")
        else:
            _remembered[entry.info.id, settings, channels] = result
            described.append((entry, result))
    return replace(_dataset(described, settings, signature), left_out=left_out)


def extract_one(path: Path, session: Session, settings: Features, signature: Signature) -> Dataset:
    description = describe(_in_order(session, signature), settings)
    return _dataset([(Entry(path, session.info), description)], settings, signature)


def _describe_file(settings: Features, signature: Signature, path: Path) -> Description | str:
    try:
        return describe(_in_order(read_session(path), signature), settings)
    except EnoseError as error:
        return str(error)


def _in_order(session: Session, signature: Signature) -> Session:
    """The same sensors may come in another order."""
    rig = session.info.rig
    order = signature.order_of(Signature.of(session.info, ()))
    if order == sorted(order):
        return session
    columns = [rig.gas_columns[index] for index in order]
    rig = msgspec.structs.replace(rig, channels=tuple(rig.channels[column] for column in columns))
    return Session(msgspec.structs.replace(session.info, rig=rig), session.time, session.signal[:, columns])


def _dataset(described: list[tuple[Entry, Description]], settings: Features, signature: Signature) -> Dataset:
    names = column_names(settings, signature.channel_names)
    rows = [
        Row(
            entry.source,
            _metadata(entry.info),
            identity(entry.info),
            entry.path,
            d.problem,
            d.faults,
            d.flat,
            _started(entry.info),
            entry.info.details.components,
        )
        for entry, d in described
    ]
    values = np.array([d.values for _, d in described]).reshape(len(rows), len(names))
    peaks = np.array([d.peaks for _, d in described]).reshape(len(rows), len(signature.channels))
    return Dataset(rows, names, values, peaks, signature)


def _started(info: SessionInfo) -> str:
    return f"{info.started:%Y-%m-%dT%H:%M:%S}" if info.started else ""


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
