"""From p-values to the answer that a user reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from enose_drivers.device import Floats
from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import Dataset, Row
from enose_gui.analysis.fitting import Outcome
from enose_gui.analysis.novelty import FALSE_ALARMS
from enose_gui.messages import listed

DEFAULT_SIGNIFICANCE = 0.1
_BASELINE_SLACK = 0.02
_SILENT_SHARE = 1 / 3
Answer = Literal["invalid", "unknown", "several", "single"]


@dataclass(frozen=True)
class Prediction:
    """`label` is always the best guess, and `set` always holds it. `truth` is the sample's own label, if any."""

    source: str | int
    truth: str
    label: str
    answer: Answer
    set: list[str]
    confidence: float
    credibility: float
    p_values: dict[str, float]
    novelty: float
    reason: str
    drift: str
    in_training: bool
    simulated: bool
    path: Path | None


def check_significance(significance: float) -> None:
    if not 0 < significance < 1:
        raise EnoseError(f"The significance must be between 0 and 1, such as 0.1, not {significance:g}.")


class Experience(msgspec.Struct, frozen=True):
    """What the sensors did in training: which were ever flat, the faintest class, and the range of each baseline."""

    flat: tuple[str, ...] = ()
    faintest: float = 0.0
    baselines: tuple[tuple[float, float] | None, ...] = ()

    @classmethod
    def of(cls, data: Dataset) -> "Experience":
        labels, strength = np.array(data.column("label")), _strength(data)
        lows = [np.quantile(strength[labels == label], 0.1, method="higher") for label in set(labels)]
        baselines = np.array([row.baseline for row in data.rows if row.baseline]).T
        ranges = [
            (float(min(own)), float(max(own))) if len(own) else None for own in (b[np.isfinite(b)] for b in baselines)
        ]
        return cls(
            tuple(sorted({name.casefold() for row in data.rows for name in row.flat})), float(min(lows)), tuple(ranges)
        )

    def drift_of(self, row: Row, channels: Sequence[str]) -> str:
        """A quarter of the sensors well outside their trained range is drift; a single one may be chance."""
        outside = [
            name
            for name, value, known in zip(channels, row.baseline, self.baselines, strict=False)
            if known and abs(value - (known[0] + known[1]) / 2) > known[1] - known[0] + _BASELINE_SLACK * abs(known[1])
        ]
        return (
            f"the baseline of {listed(outside, 3)} is far outside its trained range"
            if 4 * len(outside) >= len(channels) > 0
            else ""
        )


def _strength(data: Dataset) -> Floats:
    return np.nan_to_num(data.peaks).sum(axis=1)


def predictions(
    data: Dataset,
    outcome: Outcome,
    classes: Sequence[str],
    significance: float,
    experience: Experience,
    training_ids: Collection[str] = (),
) -> list[Prediction]:
    check_significance(significance)
    rankings = outcome.rankings.tolist()
    missing = np.isnan(data.values[:, outcome.needed])
    channels = data.signature.channel_names if data.signature else []
    silent = _strength(data) < _SILENT_SHARE * experience.faintest
    spelt = {name.casefold(): name for name in classes}
    results = []
    for index, (row, truth, ranking) in enumerate(zip(data.rows, data.column("label"), rankings, strict=True)):
        p = outcome.p_values[index].tolist()
        members = [classes[c] for c in ranking if p[c] > significance or c == ranking[0]]
        lacking = [data.names[column] for column in outcome.needed[missing[index]]]
        reason = _why_invalid(row, lacking, experience.flat)
        answer: Answer = "several" if len(members) > 1 else "single"
        if reason:
            answer = "invalid"
        elif silent[index]:
            answer, reason = "unknown", "the sensors hardly responded, as with clean air or a missed injection"
        elif outcome.novelty[index] <= FALSE_ALARMS:
            answer, reason = ("unknown", "it is further from the trained samples than 95% of their kind are")
        results.append(
            Prediction(
                source=row.source,
                truth=spelt.get(truth.casefold(), truth),
                label=members[0],
                answer=answer,
                set=members,
                confidence=0.0 if answer == "invalid" else 1 - max(p[c] for c in ranking[1:]),
                credibility=0.0 if answer == "invalid" else p[ranking[0]],
                p_values=dict(zip(classes, p, strict=True)),
                novelty=float(outcome.novelty[index]),
                reason=reason,
                drift=experience.drift_of(row, channels),
                in_training=bool(row.id) and row.id in training_ids,
                simulated=data.simulated,
                path=row.path,
            )
        )
    return results


def _why_invalid(row: Row, lacking: list[str], flat_in_training: Collection[str]) -> str:
    if row.problem:
        return row.problem
    if lacking:
        faults = [f"{channel} {fault}" for channel, fault in row.faults.items()]
        return listed(faults, 3) or f"it has no value for {listed(lacking, 3)}"
    dead = [name for name in row.flat if name.casefold() not in flat_in_training]
    return f"{listed(dead)} stayed flat, unlike in every training session" if dead else ""
