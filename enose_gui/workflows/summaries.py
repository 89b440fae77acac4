"""Sessions and results in plain words."""

from msgspec.structs import asdict

from enose_gui.analysis.drift import NO_PROMISE
from enose_gui.analysis.model import ModelCard
from enose_gui.analysis.prediction import Prediction
from enose_gui.messages import counted, listed
from enose_gui.response.quality import verdict
from enose_gui.storage.study import Entry


def describe_session(entry: Entry) -> list[str]:
    info = entry.info
    unit = "s" if info.rate_hz else "samples"
    rate = f"at {info.rate_hz:.4g} Hz" if info.rate_hz else "at an unknown rate"
    lines = [
        f"{info.rig.name}{' (simulated)' if info.simulated else ''}: {len(info.rig.gas_columns)} sensors",
        f"{info.samples} rows {rate}",
        *filter(None, [verdict(info)]),
        *([f"Interrupted: {info.interruption}"] if info.interruption else []),
        *(f"{span.name.capitalize()}: rows {span.start} to {span.stop}" for span in info.phases),
        *(
            [f"{counted(len(info.gaps), 'gap')}, {sum(g.missing_s for g in info.gaps):.3g} s in all"]
            if info.gaps
            else []
        ),
        *(f"{event.time_s:.1f} {unit}, {event.kind}: {event.text}" for event in info.events if event.kind != "switch"),
        *(f"{name}: {value}" for name, value in info.details.extra.items()),
        *([f"From {info.source}"] if info.source else []),
    ]
    for edit in info.history:
        before, after = asdict(edit.before), asdict(edit.after)
        changed = (_change(name, before[name], value) for name, value in after.items() if before[name] != value)
        lines.append(f"Edited {edit.at:%Y-%m-%d %H:%M}: {', '.join(changed)}")
    return lines


def _change(name: str, before: object, after: object) -> str:
    if name == "excluded":
        return "excluded" if after else "included again"
    return f"{name} '{'' if before is None else before}' to '{'' if after is None else after}'"


def headline(prediction: Prediction) -> str:
    if prediction.answer == "invalid":
        return "Measurement invalid"
    if prediction.answer == "unknown":
        return "Unlike anything trained"
    return " or ".join(prediction.set) if len(prediction.set) <= 3 else f"One of {len(prediction.set)} classes"


def explanation(prediction: Prediction) -> str:
    meaning = {
        "invalid": f"No class can be named: {prediction.reason}. Check the rig and measure again.",
        "unknown": f"No class is named, because {prediction.reason}.",
        "several": f"These cannot be told apart: {listed(prediction.set)}. The best guess is {prediction.label}.",
        "single": "Every other class is ruled out.",
    }
    lines = [meaning[prediction.answer]]
    if prediction.answer == "single" and prediction.credibility < 0.05:
        lines.append("It is not a typical one, though.")
    if prediction.drift:
        lines.append(f"The sensors have drifted: {prediction.drift}. {NO_PROMISE}")
    if prediction.in_training:
        lines.append("This session was in the training set, so the answer is no test of the model.")
    if prediction.simulated:
        lines.append("Simulated data.")
    return " ".join(lines)


def describe_model(card: ModelCard) -> str:
    score = "Its accuracy has not been measured."
    if known := card.score or card.earlier_score:
        score = "Accuracy {:.1%} (95% interval {:.0%} to {:.0%})".format(known.accuracy, *known.interval)
        score += "." if card.score else " before it was updated, and not measured since."
        score += f" {known.verdict}" * known.confounded
    trained = f"Trained on {counted(len(card.samples), 'sample')} of {listed(card.classes)}."
    return " ".join([trained, score, *card.notes])
