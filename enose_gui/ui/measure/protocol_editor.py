"""Edits the phases of the cycle."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from enose_drivers.rig import Output
from enose_drivers.toml_files import validated
from enose_gui.protocol import MAX_PHASE_S, Phase, Protocol
from enose_gui.ui.widgets.basics import column, label
from enose_gui.ui.widgets.grid_editor import GridEditor, choice_box, number_box
from enose_gui.ui.widgets.settings_dialog import SettingsDialog

_HELP = (
    "The sample comes in at the phase named exposure. Of a phase that is not recorded, the last seconds can be "
    "kept as the baseline, and it can end early once that is back and steady. "
    "Sessions train together only if their recorded phases last equally long."
)


class ProtocolEditor(SettingsDialog[Protocol]):
    def __init__(
        self, parent: QWidget, protocol: Protocol, outputs: Sequence[Output], use: Callable[[Protocol], object]
    ) -> None:
        super().__init__(parent, Protocol, use)
        named = dict.fromkeys(name for phase in protocol.phases for name in phase.outputs)
        self._outputs = outputs or [Output(name) for name in named]
        self.grid = GridEditor(
            [
                ("Phase", QLineEdit),
                ("Duration", partial(number_box, " s", MAX_PHASE_S, 2)),
                *((o.name.capitalize(), partial(choice_box, {o.off: False, o.on: True})) for o in self._outputs),
                ("Recorded", QCheckBox),
                ("Baseline", partial(number_box, " s", MAX_PHASE_S, 2, "none")),
                ("Until steady", QCheckBox),
                ("Prompt to the operator", QLineEdit),
            ],
            lambda: self._row(Phase("new phase", 60)),
            "a phase",
        )
        self.lay_out(column((self.grid, 1), label(_HELP, "muted", wrap=True)))
        self.set_value(protocol)
        self.resize(980, 400)

    def set_value(self, value: Protocol) -> None:
        self.name.setText(value.name)
        self.grid.set_rows([self._row(phase) for phase in value.phases])

    def value(self) -> Protocol:
        phases = [
            {
                "name": name,
                "duration_s": duration_s,
                "outputs": {output.name: state for output, state in zip(self._outputs, states, strict=True)},
                "recorded": recorded,
                "baseline_s": baseline_s,
                "until_steady": until_steady,
                "prompt": prompt,
            }
            for name, duration_s, *states, recorded, baseline_s, until_steady, prompt in self.grid.rows()
        ]
        return validated({"name": self.name.text().strip(), "phases": phases}, Protocol, "The protocol")

    def _row(self, phase: Phase) -> list[Any]:
        states = [phase.outputs.get(output.name, output.safe) for output in self._outputs]
        return [
            phase.name,
            phase.duration_s,
            *states,
            phase.recorded,
            phase.baseline_s,
            phase.until_steady,
            phase.prompt,
        ]
