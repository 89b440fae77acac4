"""Routine use: each answer is logged with its session and its model."""

import hashlib
from pathlib import Path

from msgspec.structs import astuple

from enose_gui.analysis.model import Model
from enose_gui.formats.writing import write_table
from enose_gui.response.quality import verdict
from enose_gui.session import now
from enose_gui.storage import logs
from enose_gui.storage.session_file import read_info
from enose_gui.storage.study import Study
from enose_gui.workflows.classifying import Classification, classify


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def answer_and_log(study: Study, model: Model, model_path: Path, model_sha256: str, session: Path) -> Classification:
    result, info = classify(model, session), read_info(session)
    (p,) = result.predictions
    is_named = p.answer in ("single", "several")
    record = logs.Answer(
        at=now(),
        sample=info.details.notes,
        answer=p.answer,
        label=p.label if is_named else "",
        set=p.set if is_named else [],
        confidence=p.confidence if is_named else 0.0,
        credibility=p.credibility if is_named else 0.0,
        quality=verdict(info),
        simulated=p.simulated,
        session=session.name,
        session_id=info.id,
        model=model_path.name,
        model_sha256=model_sha256,
    )
    logs.append(study, record)
    return result


def export_answers(study: Study, path: Path, *, overwrite: bool = False) -> None:
    study.check_exists()
    rows = [
        [
            " | ".join(cell) if isinstance(cell, list) else cell
            for cell in (answer.at.isoformat(), *astuple(answer)[1:-1])
        ]
        for answer in logs.read(study, logs.Answer)
    ]
    write_table(path, logs.Answer.__struct_fields__[:-1], rows, overwrite)
