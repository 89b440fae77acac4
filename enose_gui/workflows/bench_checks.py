"""What to tell the operator while the vial is still on the bench."""

from pathlib import Path

import numpy as np

from enose_gui.analysis.extraction import extract
from enose_gui.analysis.recipe import Features
from enose_gui.analysis.signature import Signature
from enose_gui.jobs import Job
from enose_gui.messages import listed
from enose_gui.response.quality import verdict
from enose_gui.storage.session_file import read_info
from enose_gui.storage.study import Entry, Study

_PEAKS = Features(("maximum",))
_FEWEST_REFERENCES, _MOST_REFERENCES = 3, 20
_LEAST_SPREAD = 0.05  # of the response: a few references understate how much they vary


def after_cycle(study: Study, path: Path, job: Job) -> tuple[str, str]:
    """The level (pass, warn or fail) and the reasons. A reference is also held against the earlier ones."""
    info = read_info(path)
    level, text = info.quality_level, verdict(info)
    if info.details.role == "reference" and level != "fail":
        is_usual, remark = _morning_check(study, Entry(path, info), job)
        level, text = (
            (level, f"{text} {remark}") if is_usual else ("warn", f"{text if level == 'warn' else 'Warn:'} {remark}")
        )
    return level, text


def _morning_check(study: Study, today: Entry, job: Job) -> tuple[bool, str]:
    earlier = [
        entry
        for entry in study.listing(job).entries
        if entry.info.id != today.info.id
        and (entry.info.details.role, entry.info.details.label) == ("reference", today.info.details.label)
        and entry.info.quality_level != "fail"
        and not entry.info.details.excluded
    ]
    signature = Signature.of(today.info, _PEAKS)
    peaks = np.nan_to_num(extract([*earlier[-_MOST_REFERENCES:], today], _PEAKS, signature, "", job).peaks)
    if len(peaks) <= _FEWEST_REFERENCES:
        return True, f"The reference is checked against its history once there are {_FEWEST_REFERENCES} earlier ones."
    usual = np.median(peaks[:-1], axis=0)
    change = peaks[-1] - usual
    odd = np.abs(change) > 4 * np.maximum(peaks[:-1].std(axis=0, ddof=1), _LEAST_SPREAD * usual)
    if not odd.any():
        return True, f"The reference matches its {len(peaks) - 1} earlier runs."
    moves = (f"{signature.channel_names[s]} {change[s] / max(usual[s], 1e-9):+.0%}" for s in np.flatnonzero(odd))
    return (
        False,
        f"The reference differs from its history: {listed(moves, 4)}. Check the rig before you use a specimen.",
    )
