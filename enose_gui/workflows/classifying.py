"""Names samples with a model."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec
import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.acquisition import messages
from enose_gui.analysis.dataset import Dataset, from_table
from enose_gui.analysis.drift import drift_warning
from enose_gui.analysis.extraction import extract, extract_read, why_not_training
from enose_gui.analysis.model import Model, Reference, train_model
from enose_gui.analysis.model_file import load_model
from enose_gui.analysis.prediction import DEFAULT_SIGNIFICANCE, Prediction
from enose_gui.analysis.signature import Signature
from enose_gui.formats.feature_table import read_feature_table
from enose_gui.formats.layout import Layout
from enose_gui.formats.plain_table import NotARecording
from enose_gui.formats.sheet import SheetRow
from enose_gui.jobs import Job
from enose_gui.protocol import Protocol
from enose_gui.session import SessionInfo
from enose_gui.workflows.importing import understand
from enose_gui.workflows.sources import is_simulator
from enose_gui.workflows.training import Source, sessions_in


@dataclass(frozen=True)
class Classification:
    """`data.left_out` says which sessions of a study were refused, and why."""

    predictions: list[Prediction]
    data: Dataset

    @property
    def warning(self) -> str:
        return drift_warning(self.data.column("day"), self.predictions)


def classify(
    model: Model | Path | str,
    source: Source,
    significance: float = DEFAULT_SIGNIFICANCE,
    *,
    layout: Layout | None = None,
    saved_layout: Layout | None = None,
    job: Job | None = None,
) -> Classification:
    """`source` is a study, a session, another program's recording (read with `layout`) or a feature table."""
    job = job or Job()
    model = model if isinstance(model, Model) else load_model(model, job)
    data = _read(model, source, layout or Layout(), saved_layout, job)
    if not data.rows:
        name, reason = next(iter(data.left_out.items()), ("", ""))
        raise EnoseError(f"The model cannot classify {name}: {reason}." if name else "There is nothing to classify.")
    return Classification(model.predict(data, significance), data)


def add_to_model(model: Model, source: Source, *, job: Job | None = None) -> Model:
    """The model fitted again with these labelled samples too. It needs none of its own sessions for that."""
    job, earlier = job or Job(), model.training_data()
    if listing := sessions_in(source, job):
        reasons = {e.source: why_not_training(e.info, model.card.recipe.features.phases) for e in listing.entries}
        source = [entry for entry in listing.entries if not reasons[entry.source]]
        if reasons and not source:
            raise EnoseError("The model cannot learn from {}: {}.".format(*next(iter(reasons.items()))))
    data = classify(model, source, job=job).data
    fresh = data.take([place for place, row in enumerate(data.rows) if row.label])
    if not fresh.rows:
        raise EnoseError("The model can only learn from samples that have a label.")
    classes = {name.casefold() for name in model.card.classes}
    missed = np.array([row.no_response and row.label.casefold() in classes for row in fresh.rows])
    fresh = fresh.take(np.flatnonzero(~(missed & model.card.experience.silent(fresh))))
    if not fresh.rows:
        raise EnoseError("The model cannot learn from a run in which no sensor responded, as if no sample came in.")
    # A sample that is there twice would calibrate its own copy, and flatter the confidence.
    again = set(fresh.identities)
    kept = earlier.take([place for place, key in enumerate(earlier.identities) if key not in again])
    both = replace(
        kept,
        rows=kept.rows + fresh.rows,
        values=np.vstack([kept.values, fresh.values]),
        peaks=np.vstack([kept.peaks, fresh.peaks]),
    )
    return refitted(model, both, model.card.reference, job)


def refitted(model: Model, data: Dataset, reference: Reference | None, job: Job) -> Model:
    """It keeps what the audit found, which a few more samples do not undo."""
    card = model.card
    updated = train_model(card.recipe, data, job, card.protocol)
    earlier = card.score or card.earlier_score
    return replace(updated, card=msgspec.structs.replace(updated.card, reference=reference, earlier_score=earlier))


def protocol_for(model: Model, source: messages.Source, otherwise: Protocol) -> Protocol:
    """The cycle to run for this model. A rig that does not fit is refused now, before a specimen is used."""
    protocol = model.card.protocol or otherwise
    outline = SessionInfo(
        origin="measured", simulated=is_simulator(source), rig=source.rig, protocol=protocol, clock="device"
    )
    check_fits(model, source.original or outline, "this recording" if source.original else "a session of this rig")
    return protocol


def misfit(model: Model, info: SessionInfo) -> str:
    """How the session differs from the model's, or ""."""
    return _session_signature(model).difference(Signature.of(info, model.card.recipe.features), "the model")


def check_fits(model: Model, info: SessionInfo, subject: str) -> Signature:
    if difference := misfit(model, info):
        raise EnoseError(f"The model cannot classify {subject}: {difference}.")
    return _session_signature(model)


def _read(model: Model, source: Source, layout: Layout, saved_layout: Layout | None, job: Job) -> Dataset:
    settings = model.card.recipe.reads
    if listing := sessions_in(source, job):
        data = extract(listing.entries, settings, _session_signature(model), "the model", job)
        return replace(data, left_out=data.left_out | {str(p): why.rstrip(".") for p, why in listing.damaged.items()})
    path = Path(str(source)).resolve()
    if model.card.signature is None:
        return from_table(read_feature_table(path, features=model.card.features), model.card.features)
    try:
        sessions = [found.session for found in understand(SheetRow(path, layout=layout), saved_layout)]
    except NotARecording as error:
        raise EnoseError(
            f"{path.name} looks like a feature table, but the model was trained on sessions. "
            "Give it the sessions or recordings themselves."
        ) from error
    signatures = [check_fits(model, session.info, path.name) for session in sessions]
    return extract_read(path, sessions, settings, signatures[0])


def _session_signature(model: Model) -> Signature:
    if model.card.signature is None:
        raise EnoseError("The model was trained on a feature table, so it classifies only such tables, not sessions.")
    return model.card.signature
