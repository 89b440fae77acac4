"""Whether a model still matches the study that it was trained on."""

from enose_drivers.errors import EnoseError
from enose_gui.analysis.extraction import identity, why_not_training
from enose_gui.analysis.model import ModelCard
from enose_gui.labels import tidy
from enose_gui.messages import counted, listed
from enose_gui.session import SessionInfo, now
from enose_gui.storage import logs
from enose_gui.storage.study import Listing, Study


def sensor_names(listing: Listing) -> list[str]:
    return [channel.name for channel in listing.entries[-1].info.rig.gas_channels] if listing.entries else []


def record_replacement(study: Study, sensor: str) -> str:
    known = {name.casefold(): name for name in sensor_names(study.listing())}
    if sensor.casefold() not in known:
        raise EnoseError(f"This study has no sensor '{sensor}'. It has: {listed(known.values(), 32) or 'none'}.")
    logs.append(study, logs.Replacement(now(), known[sensor.casefold()]))
    return f"Recorded that {known[sensor.casefold()]} was replaced. Older models are now marked as out of date."


def why_out_of_date(card: ModelCard, listing: Listing, study: Study) -> str:
    """Empty also for a model from another study, of which this one knows nothing."""
    masked = {name.casefold() for name in card.recipe.features.masked}
    used = [name for name in (card.signature.channel_names if card.signature else ()) if name.casefold() not in masked]
    infos = {identity(entry.info): entry.info for entry in listing.entries if entry.info.origin != "replayed"}
    if swapped := _replaced_since([r for r in logs.read(study, logs.Replacement) if r.sensor in used], card, infos):
        return (
            f"Out of date: {listed(sorted(swapped))} was replaced. Mask it, or train on sessions measured since then."
        )
    if not infos.keys() & card.session_ids:
        return ""
    changed = 0
    for sample in card.samples:
        info = infos.get(sample.id)
        if info is None or why_not_training(info, card.recipe.features.phases):
            changed += 1
        else:
            pairs = ((info.details.label, sample.label), (info.details.group, sample.group))
            changed += any(tidy(present).casefold() != then.casefold() for present, then in pairs)
    return (
        f"Out of date: {counted(changed, 'session')} that it learned from changed since. Train again."
        if changed
        else ""
    )


def _replaced_since(replacements: list[logs.Replacement], card: ModelCard, infos: dict[str, SessionInfo]) -> set[str]:
    """Updating or training again on the same sessions does not make them the new sensor's."""
    if not replacements:
        return set()
    starts = [info.started.astimezone() for key in card.session_ids if (info := infos.get(key)) and info.started]
    return {r.sensor for r in replacements if r.at >= card.created or r.at > min(starts, default=r.at)}
