"""The phases of a cycle."""

from collections.abc import Mapping
from typing import Annotated

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from enose_drivers.errors import EnoseError
from enose_drivers.rig import Name, Rig, require_unique
from enose_drivers.toml_files import Settings, validated

BASELINE = "baseline"
EXPOSURE = "exposure"
CLEAN = "clean"
MAX_PHASE_S = 86_400


class Phase(Settings, frozen=True):
    """Of a phase that is not recorded, the last `baseline_s` seconds are kept as the phase `baseline`."""

    name: Name
    duration_s: Annotated[float, Meta(gt=0, le=MAX_PHASE_S)]
    outputs: dict[str, bool] = {}  # noqa: RUF012 (msgspec copies it)
    prompt: str = ""
    recorded: bool = True
    baseline_s: Annotated[float, Meta(ge=0, le=MAX_PHASE_S)] = 0.0
    until_steady: bool = False  # it ends early once the baseline is back and steady

    def __post_init__(self) -> None:
        if self.recorded and self.until_steady:
            raise ValueError(f"the phase '{self.name}' is recorded, so its length must not vary with until_steady")
        if self.recorded and self.baseline_s:
            raise ValueError(f"the phase '{self.name}' is recorded whole, so it cannot have a baseline_s")


class Protocol(Settings, frozen=True):
    name: Name
    phases: Annotated[tuple[Phase, ...], Meta(min_length=1, max_length=1000)]

    def __post_init__(self) -> None:
        names = [phase.name.casefold() for phase in self.phases]
        require_unique("phase", names + [BASELINE for phase in self.phases if phase.baseline_s])

    @property
    def duration_s(self) -> float:
        return sum(phase.duration_s for phase in self.phases)

    @property
    def exposure_index(self) -> int:
        """Where the sample comes in: the phase named exposure, or else the first recorded one."""
        named = [index for index, phase in enumerate(self.phases) if phase.name.casefold() == EXPOSURE]
        recorded = [index for index, phase in enumerate(self.phases) if phase.recorded]
        return (named or recorded or [0])[0]

    def with_durations(self, durations_s: Mapping[str, float]) -> "Protocol":
        phases = list(self.phases)
        names = [phase.name.casefold() for phase in phases]
        tail = next((index for index, phase in enumerate(phases) if phase.baseline_s), None)
        for name, seconds in durations_s.items():
            if name.casefold() in names:
                index = names.index(name.casefold())
                phases[index] = replace(phases[index], duration_s=seconds)
            elif name.casefold() == BASELINE and tail is not None:
                phases[tail] = replace(phases[tail], baseline_s=seconds)
            else:
                raise EnoseError(f"The protocol has no phase '{name}'. Its phases are: {', '.join(names)}.")
        return validated(msgspec.to_builtins(replace(self, phases=tuple(phases))), Protocol, "The protocol")

    def with_prompts_for(self, rig: Rig) -> "Protocol":
        """Tells the operator to switch what the PC cannot."""
        states, phases = rig.safe_state, []
        for phase in self.phases:
            wanted = rig.safe_state | phase.outputs
            changed = [output for output in rig.switched_by_hand if wanted[output.name] != states[output.name]]
            steps = ", ".join(f"{o.name} {o.on if wanted[o.name] else o.off}" for o in changed)
            phases.append(replace(phase, prompt=phase.prompt or (f"switch by hand: {steps}" if steps else "")))
            states = wanted
        return replace(self, phases=tuple(phases))

    def check_runs_on(self, rig: Rig) -> None:
        if not rig.gas_columns:
            raise EnoseError(f"The rig '{rig.name}' has no gas channel.")
        if not any(phase.recorded for phase in self.phases):
            raise EnoseError(f"The protocol '{self.name}' records no phase, so it would measure nothing.")
        missing = {name for phase in self.phases for name in phase.outputs} - set(rig.safe_state)
        if missing and rig.outputs:
            raise EnoseError(
                f"The protocol '{self.name}' switches {', '.join(sorted(missing))}, which the rig "
                f"'{rig.name}' does not have. Its outputs are: {', '.join(rig.safe_state)}."
            )
