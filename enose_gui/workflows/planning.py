"""Makes a study's plan."""

from collections.abc import Mapping
from pathlib import Path

from enose_drivers.errors import EnoseError
from enose_gui.formats.table import Table
from enose_gui.labels import Spellings
from enose_gui.messages import counted
from enose_gui.plan import MAX_VIALS, VIAL, Plan, Vial, make_plan
from enose_gui.protocol import Protocol
from enose_gui.storage.study import Listing, Study

VIALS_A_DAY = 20
REFERENCE = "Reference"


def samples_from_counts(counts: Mapping[str, int]) -> list[tuple[str, str]]:
    if sum(counts.values()) > MAX_VIALS or min(counts.values(), default=0) < 1:
        raise EnoseError(f"Each class needs at least one sample, and a plan holds at most {MAX_VIALS}.")
    return [(label, "") for label, count in counts.items() for _ in range(count)]


def samples_from_sheet(path: Path) -> list[tuple[str, str]]:
    """A table with `label`, and optionally `group` and `count`."""
    table = Table(path, key="label")
    label, group, count = map(table.find, ("label", "group", "count"))
    if label is None:
        raise EnoseError(f"{path.name} has no column named 'label'.")
    groups = [""] * len(table) if group is None else table.texts(group)
    counts = [1.0] * len(table) if count is None else table.numbers(count).tolist()
    for row, number in enumerate(counts):
        if not (float(number).is_integer() and 0 <= number <= MAX_VIALS):
            raise EnoseError(f"{path.name}, line {table.line_of(row)}: the count must be a whole number.")
    return [
        (name, own)
        for name, own, number in zip(table.texts(label), groups, counts, strict=True)
        for _ in range(int(number))
    ]


def plan_for(
    listing: Listing,
    samples: list[tuple[str, str]],
    per_day: int = VIALS_A_DAY,
    blanks: int = 1,
    reference: str = REFERENCE,
    seed: int = 0,
) -> Plan:
    """Vials are numbered after those that the study has measured, so that a new plan starts with none done."""
    labels, groups = Spellings(listing.labels), Spellings(listing.groups)
    spelt = [(labels(label), groups(group)) for label, group in samples]
    if not all(label for label, _ in spelt):
        raise EnoseError("Every sample of a plan needs a label.")
    used = (entry.info.details.extra.get(VIAL, "") for entry in listing.entries)
    return make_plan(
        spelt, per_day, blanks, labels(reference), seed, 1 + max((int(n) for n in used if n.isdecimal()), default=0)
    )


def next_vial(study: Study, listing: Listing) -> Vial:
    plan = study.remembered(Plan)
    remaining = plan.remaining(entry.info for entry in listing.entries) if plan else []
    if not remaining:
        raise EnoseError("The plan is complete." if plan else "This study has no plan. Make one with: enose plan")
    return remaining[0]


def bench_time(vials: list[Vial] | tuple[Vial, ...], protocol: Protocol) -> str:
    hours, days = len(vials) * protocol.duration_s / 3600, len({vial.day for vial in vials})
    bound = "at most " * any(phase.until_steady for phase in protocol.phases)
    return f"{counted(len(vials), 'vial')} over {counted(days, 'day')}: {bound}{hours:.1f} hours at the bench"
