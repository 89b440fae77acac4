"""Follows the sensors' drift, and brings a model up to date with it."""

from dataclasses import dataclass

import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import Dataset
from enose_gui.analysis.drift import moved
from enose_gui.analysis.extraction import extract, identity, missed_injections, why_not_training, why_set_aside
from enose_gui.analysis.model import Model, Reference
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.signature import Signature
from enose_gui.jobs import Job
from enose_gui.messages import counted, listed
from enose_gui.response.curves import why_not_whole
from enose_gui.storage.study import Entry
from enose_gui.workflows.classifying import add_to_model, misfit, refitted
from enose_gui.workflows.training import Source, sessions_in

_PLAIN = Features(("maximum",))
_MOST_GAIN = 3.0


@dataclass(frozen=True)
class History:
    """Sessions x sensors, oldest first. `days` count from the first session; unless `dated`, they number them."""

    channels: list[str]
    dated: bool
    days: Floats
    baselines: Floats
    is_reference: list[bool]
    peaks: Floats


def sensor_history(entries: list[Entry], job: Job) -> History | None:
    """Of the sessions that share the newest one's rig."""
    usable = [e for e in entries if not why_set_aside(e.info) and not why_not_whole(e.info)]
    if not usable:
        return None
    signature = Signature.of(usable[-1].info, _PLAIN)
    data = extract(usable, _PLAIN, signature, "", job)
    infos = {entry.path: entry.info for entry in usable}
    moments = np.array([row.started or row.metadata["day"] or "NaT" for row in data.rows], dtype="datetime64[s]")
    dated = not np.isnat(moments).any()
    return History(
        signature.channel_names,
        dated,
        (moments - moments[:1]) / np.timedelta64(1, "D") if dated else np.arange(len(data), dtype=float),
        np.array([row.baseline or (np.nan,) * len(signature.channels) for row in data.rows]),
        [row.path is not None and infos[row.path].details.role == "reference" for row in data.rows],
        data.peaks,
    )


def recalibrate(model: Model, source: Source, *, job: Job | None = None) -> tuple[Model, str]:
    """The new model, and what was done: labelled samples that it lacks are added, after following the reference."""
    job = job or Job()
    listing, done = sessions_in(source, job), []
    if listing is None:
        updated = add_to_model(model, source, job=job)
        return updated, f"Added {counted(len(updated.card.samples) - len(model.card.samples), 'sample')}."
    followed = _follow_reference(model, listing.entries, job)
    if followed:
        done.append("Moved the training data to the sensors' present response, by the reference sample.")
    known = {(sample.id, sample.label) for sample in model.card.samples}
    phases = model.card.recipe.features.phases
    fresh = [
        e
        for e in listing.entries
        if (identity(e.info), e.info.details.label) not in known and not why_not_training(e.info, phases)
    ]
    missed = missed_injections([e for e in listing.entries if not why_not_training(e.info, phases)])
    odd = {e.name: why for e in fresh if (why := misfit(model, e.info) or missed.get(e.path))}
    fresh = [entry for entry in fresh if entry.name not in odd]
    left_out = "".join(f" Left out {name}: {why}." for name, why in list(odd.items())[:1])
    left_out += f" Left out {len(odd) - 1} more." * (len(odd) > 1)
    updated = followed or model
    if fresh:
        updated = add_to_model(updated, fresh, job=job)
        learned = updated.card.session_ids
        silent = [entry.name for entry in fresh if identity(entry.info) not in learned]
        done.append(f"Added {counted(len(fresh) - len(silent), 'labelled session')}.")
        left_out += f" Left out {listed(silent, 3)}: no sensor responded." * bool(silent)
    if not done:
        raise EnoseError(
            "There is nothing to recalibrate with. Measure one labelled sample of each class, or the reference "
            "sample if that was also measured while the model's sessions were." + left_out
        )
    return updated, " ".join(done) + left_out


def _follow_reference(model: Model, entries: list[Entry], job: Job) -> Model | None:
    card = model.card
    references = [
        e
        for e in entries
        if e.info.details.role == "reference" and not why_set_aside(e.info) and not why_not_whole(e.info)
    ]
    if not references or card.signature is None or card.recipe.features.signal != "response":
        return None
    data = extract(references, card.recipe.reads, card.signature, "the model", job)
    days, last_trained = np.array(data.column("day")), max(sample.day for sample in card.samples)
    if not len(data) or days[-1] <= last_trained:
        return None
    then = card.reference or _typical(data.take(np.flatnonzero(days <= last_trained)))
    now = _typical(data.take(np.flatnonzero(days == days[-1])))
    if not then or not now or then == now:
        return None
    gain, level = (_ratio(new, old) for new, old in ((now.peaks, then.peaks), (now.baseline, then.baseline)))
    return refitted(model, moved(model.training_data(), card.recipe.reads, gain, level), now, job)


def _typical(data: Dataset) -> Reference | None:
    if not data.rows:
        return None
    baselines = np.nan_to_num([row.baseline or (1.0,) * data.peaks.shape[1] for row in data.rows])
    return Reference(*(tuple(np.median(side, axis=0).tolist()) for side in (np.nan_to_num(data.peaks), baselines)))


def _ratio(new: tuple[float, ...], old: tuple[float, ...]) -> Floats:
    """A sensor that the reference hardly moves says nothing, and is left as it was."""
    ratio = np.divide(new, old, out=np.ones(len(old)), where=np.abs(old) > 0.02 * np.median(np.abs(old)))
    return np.where((ratio > 1 / _MOST_GAIN) & (ratio < _MOST_GAIN), ratio, 1.0)
