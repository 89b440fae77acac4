"""Whether a model still matches the study that it was trained on."""

from enose_gui.analysis.extraction import identity, why_not_training
from enose_gui.analysis.model import ModelCard
from enose_gui.labels import tidy
from enose_gui.messages import counted
from enose_gui.storage.study import Listing


def why_out_of_date(card: ModelCard, listing: Listing) -> str:
    """Empty also for a model from another study, of which this one knows nothing."""
    infos = {identity(entry.info): entry.info for entry in listing.entries if entry.info.origin != "replayed"}
    if not infos.keys() & card.session_ids:
        return ""
    changed = 0
    for sample in card.samples:
        info = infos.get(sample.id)
        if info is None or why_not_training(info, card.recipe.features.phases):
            changed += 1
        else:
            pairs = ((info.details.label, sample.label), (info.details.group, sample.group))
            changed += any(tidy(now).casefold() != then.casefold() for now, then in pairs)
    return (
        f"Out of date: {counted(changed, 'session')} that it learned from changed since. Train again."
        if changed
        else ""
    )
