"""From p-values to the answer that a user reads."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from enose_drivers.errors import EnoseError
from enose_gui.analysis.dataset import Dataset, Row
from enose_gui.analysis.experience import Experience
from enose_gui.analysis.fitting import Outcome
from enose_gui.analysis.novelty import FALSE_ALARMS
from enose_gui.messages import listed

DEFAULT_SIGNIFICANCE = 0.1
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


def predictions(
    data: Dataset,
    outcome: Outcome,
    classes: Sequence[str],
    significance: float,
    experience: Experience,
    trained: Collection[str | bytes] = (),
) -> list[Prediction]:
    check_significance(significance)
    rankings = outcome.rankings.tolist()
    missing = np.isnan(data.values[:, outcome.needed])
    channels = data.signature.channel_names if data.signature else []
    silent, unmoved = experience.silent(data), experience.unmoved(data, [classes[ranking[0]] for ranking in rankings])
    spelt = {name.casefold(): name for name in classes}
    identities, results = data.identities, []
    for index, (row, truth, ranking) in enumerate(zip(data.rows, data.column("label"), rankings, strict=True)):
        p = outcome.p_values[index].tolist()
        members = [classes[c] for c in ranking if p[c] > significance or c == ranking[0]]
        lacking = [data.names[column] for column in outcome.needed[missing[index]]]
        still = [name for name, own in zip(channels, unmoved[index], strict=True) if own]
        reason = _why_invalid(row, lacking, experience.newly_flat(row, members[0]))
        answer: Answer = "several" if len(members) > 1 else "single"
        if reason:
            answer = "invalid"
        elif silent[index]:
            answer, reason = "unknown", "the sensors hardly responded, as with clean air or a missed injection"
        elif dead := [name for name in still if name in row.failed]:
            answer, reason = "invalid", f"{listed(dead, 3)} did not respond, unlike in training"
        elif outcome.novelty[index] <= FALSE_ALARMS:
            answer, reason = ("unknown", "it is further from the trained samples than 95% of their kind are")
        elif still:
            answer, reason = "unknown", f"{listed(still, 3)} hardly responded, unlike in training for {members[0]}"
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
                in_training=identities[index] in trained,
                simulated=data.simulated,
                path=row.path,
            )
        )
    return results


def _why_invalid(row: Row, lacking: list[str], flat: list[str]) -> str:
    if row.problem:
        return row.problem
    if lacking:
        faults = [f"{channel} {fault}" for channel, fault in row.faults.items()]
        return listed(faults, 3) or f"it has no value for {listed(lacking, 3)}"
    return f"{listed(flat)} stayed flat, unlike in training" if flat else ""
