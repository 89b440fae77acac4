"""What must be the same for sessions to share a model."""

from collections import Counter
from collections.abc import Iterable

import msgspec

from enose_gui.analysis.recipe import Features
from enose_gui.messages import listed
from enose_gui.protocol import BASELINE
from enose_gui.response.convert import level_unit
from enose_gui.response.curves import spans_read
from enose_gui.session import SessionInfo

THE_REST = "the rest of the study"


class Signature(msgspec.Struct, frozen=True):
    """`channels` are (name, unit). `phases` are (name, planned seconds), with None for an imported one.

    `outputs` are (phase, output, state), for each state that the protocol sets in those phases.
    """

    channels: tuple[tuple[str, str], ...]
    phases: tuple[tuple[str, float | None], ...]
    simulated: bool
    outputs: tuple[tuple[str, str, bool], ...] = ()

    @classmethod
    def of(cls, info: SessionInfo, features: Features) -> "Signature":
        planned: list[tuple[str, float | None]]
        if info.protocol:
            planned = [(phase.name, phase.duration_s) for phase in info.protocol.phases if phase.recorded]
        else:
            planned = [(span.name, None) for span in spans_read(info)]
        wanted = {name.casefold() for name in features.phases}
        return cls(
            tuple((channel.name, level_unit(channel)) for channel in info.rig.gas_channels),
            tuple(
                (name.casefold(), min(seconds, features.exposure_s or seconds) if seconds else None)
                for name, seconds in planned
                if name.casefold() != BASELINE and (not wanted or name.casefold() in wanted)
            ),
            info.simulated,
            tuple(
                (phase.name.casefold(), *state)
                for phase in (info.protocol.phases if info.protocol else ())
                if phase.recorded and (not wanted or phase.name.casefold() in wanted)
                for state in sorted(phase.outputs.items())
            ),
        )

    @property
    def channel_names(self) -> list[str]:
        return [name for name, _ in self.channels]

    def order_of(self, other: "Signature") -> list[int]:
        """Where each of these channels is among the other's."""
        theirs = [name.casefold() for name in other.channel_names]
        mine = [name.casefold() for name in self.channel_names]
        return list(range(len(mine))) if mine == theirs else [theirs.index(name) for name in mine]

    def difference(self, other: "Signature", of_ours: str) -> str:
        """How `other` differs, or "". `of_ours` names this side, as in "the model"."""
        if other.simulated != self.simulated:
            kinds = ("simulated", "real") if other.simulated else ("real", "simulated")
            return f"it is {kinds[0]} data, and {of_ours} has {kinds[1]} data"
        return self._channel_difference(other, of_ours) or self._phase_difference(other, of_ours)

    def _channel_difference(self, other: "Signature", of_ours: str) -> str:
        mine = {name.casefold(): (name, unit) for name, unit in self.channels}
        theirs = {name.casefold(): (name, unit) for name, unit in other.channels}
        missing = [name for key, (name, _) in mine.items() if key not in theirs]
        extra = [name for key, (name, _) in theirs.items() if key not in mine]
        parts = [f"it lacks the channels {listed(missing, 4)}"] * bool(missing)
        parts += [f"it has the channels {listed(extra, 4)}, which {of_ours} does not"] * bool(extra)
        if parts:
            return ", and ".join(parts)
        for key, (name, unit) in mine.items():
            if theirs[key][1].casefold() != unit.casefold():
                return f"its channel {name} is in '{theirs[key][1]}', and {of_ours} has it in '{unit}'"
        return ""

    def _phase_difference(self, other: "Signature", of_ours: str) -> str:
        mine, theirs = dict(self.phases), dict(other.phases)
        # A recording without phases says nothing about them.
        if any(set(side) <= {"recording"} for side in (mine, theirs)):
            return ""
        if list(mine) != list(theirs):
            return f"its phases are {listed(theirs)}, and {of_ours} has {listed(mine)}"
        for name, seconds in mine.items():
            if seconds and theirs[name] and seconds != theirs[name]:
                return f"its {name} lasts {theirs[name]:g} s, and {of_ours} has {seconds:g} s"
        for phase, output, state in self.outputs:
            if (phase, output, not state) in other.outputs:
                return f"its {output} is switched the other way during the {phase} than in {of_ours}"
        return ""


def usual_signature(signatures: Iterable[Signature]) -> Signature:
    """That of the largest set of sessions, with real ones before simulated ones."""
    counts = Counter(signatures)

    def support(candidate: Signature) -> tuple[bool, int, int]:
        fitting = sum(count for other, count in counts.items() if not candidate.difference(other, ""))
        return not candidate.simulated, counts[candidate], fitting

    return max(counts, key=support)
