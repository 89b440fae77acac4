"""The order in which a study's vials are measured."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

import msgspec
import numpy as np

from enose_drivers.errors import EnoseError
from enose_drivers.toml_files import Settings
from enose_gui.session import Details, Role, SessionInfo

VIAL = "vial"  # the key in a session's details that ties it to the plan
MAX_VIALS = 20_000


class Vial(Settings, frozen=True):
    number: int
    day: int
    label: str
    group: str = ""
    role: Role = "sample"
    skipped: bool = False

    def details(self, typed: Details) -> Details:
        return msgspec.structs.replace(
            typed, label=self.label, group=self.group, role=self.role, extra={VIAL: str(self.number)}
        )


class Plan(Settings, frozen=True):
    """It holds no progress: which vials are done is read from the sessions, so it cannot disagree with them."""

    seed: int
    vials: tuple[Vial, ...]

    def remaining(self, sessions: Iterable[SessionInfo]) -> list[Vial]:
        """In order. A vial whose run failed comes again at the end of its day, and a skipped one after all others."""
        done, failures = set(), Counter[str]()
        for info in sessions:
            if (vial := info.details.extra.get(VIAL)) and info.origin != "replayed":
                if info.status == "complete" and info.quality_level != "fail" and not info.details.excluded:
                    done.add(vial)
                elif len(info.phases) > 1 or info.status == "complete":  # a stop in the wash leaves the vial unused
                    failures[vial] += 1
        waiting = [vial for vial in self.vials if str(vial.number) not in done]
        return sorted(waiting, key=lambda vial: (vial.skipped, vial.day, failures[str(vial.number)]))

    def skipping(self, vial: Vial) -> "Plan":
        others = tuple(other for other in self.vials if other.number != vial.number)
        return Plan(
            self.seed, (*others, msgspec.structs.replace(vial, skipped=True, day=max(v.day for v in self.vials)))
        )

    def repeating(self, vial: Vial, before: Vial | None) -> "Plan":
        """Another vial like this one comes next."""
        place, next_up = (self.vials.index(before), before) if before else (len(self.vials), vial)
        again = msgspec.structs.replace(
            vial, number=1 + max(v.number for v in self.vials), day=next_up.day, skipped=next_up.skipped
        )
        return Plan(self.seed, (*self.vials[:place], again, *self.vials[place:]))


def make_plan(
    samples: Sequence[tuple[str, str]],
    per_day: int,
    blanks: int = 1,
    reference: str = "",
    seed: int = 0,
    first_number: int = 1,
) -> Plan:
    """`samples` are (label, group), one for each vial. Each day has the reference first, and the classes evenly."""
    if not 0 < len(samples) <= MAX_VIALS or per_day < 1 or not 0 <= blanks <= 100 or seed < 0:
        raise EnoseError(f"A plan needs from 1 to {MAX_VIALS} samples, at least one a day, and a seed of 0 or more.")
    rng, days = np.random.default_rng(seed), math.ceil(len(samples) / per_day)
    labels = list(dict.fromkeys(label for label, _ in samples))
    class_order = dict(zip(labels, rng.permutation(len(labels)).tolist(), strict=True))
    # Dealt like cards, class by class, so that no day gets two more of a class than another day does.
    deck = sorted(
        (samples[place] for place in rng.permutation(len(samples))), key=lambda sample: class_order[sample[0]]
    )
    vials: list[Vial] = []
    for day in range(days):
        hand: list[tuple[str, str, Role]] = [(label, group, "sample") for label, group in deck[day::days]]
        hand += [("Blank", "", "blank")] * blanks
        hand = [hand[place] for place in rng.permutation(len(hand))]
        if reference:
            hand.insert(0, (reference, "", "reference"))
        start = first_number + len(vials)
        vials += [Vial(start + place, day + 1, *entry) for place, entry in enumerate(hand)]
    return Plan(seed, tuple(vials))
