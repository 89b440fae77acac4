"""A rig's settings as fields."""

from functools import partial
from typing import Any, get_args

import msgspec
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPushButton, QWidget

from enose_drivers.rig import FIRMWARE, NI_DAQ, SERIAL, Channel, ChannelRole, Output, Rig
from enose_drivers.toml_files import validated
from enose_gui.ui.widgets.basics import STRETCH, button, captioned, holder, label, row
from enose_gui.ui.widgets.grid_editor import GridEditor, choice_box, number_box

_OPTION_FIELDS = {NI_DAQ: ("device", "terminal"), SERIAL: ("port", "baud"), FIRMWARE: ("port",)}


def _short_edit(width: int) -> QLineEdit:
    edit = QLineEdit()
    edit.setMaximumWidth(width)
    return edit


def _value_label() -> QWidget:
    value = label()
    value.setMinimumWidth(80)
    return value


class RigForm:
    """What it has no field for, it keeps from the rig that it was given."""

    def __init__(self, rig: Rig) -> None:
        self.base = rig
        self.rate = number_box(" Hz", 1e6, 1, "the board's own")
        self.supply = number_box(" V", 1000, 2)
        self.injection = choice_box({"By the valve": "automatic", "By hand, with a key": "manual"})
        self.options: dict[str, Any] = {
            "device": _short_edit(110),
            "port": _short_edit(150),
            "terminal": choice_box(
                {"RSE: against AI GND": "RSE", "NRSE: against AI SENSE": "NRSE", "Differential": "DIFF"}
            ),
            "baud": number_box("", 4e6, 0),
        }
        self._option_parts = {name: holder(captioned(name.capitalize(), field)) for name, field in self.options.items()}
        self.general = row(
            *self._option_parts.values(),
            captioned("Rate", self.rate),
            captioned("Sensor supply", self.supply),
            captioned("The sample comes in", self.injection),
            STRETCH,
        )
        self.channels = GridEditor(
            [
                ("Sensor", QLineEdit),
                ("Input", partial(_short_edit, 130)),
                ("Role", partial(choice_box, {role: role for role in get_args(ChannelRole)})),
                ("Unit", partial(_short_edit, 70)),
                ("Volts a unit", partial(number_box, "", 1000, 9, "none")),
                ("Load resistor", partial(number_box, " kΩ", 1e6, 3, "none")),
                ("Now", _value_label),
            ],
            lambda: self._channel_row(Channel(f"S{len(self.channels.fields) + 1}", "V")),
            "a sensor",
        )
        self.channels.buttons.insertWidget(1, button("Give all the first one's unit and resistor", self._copy_first))
        self.outputs = GridEditor(
            [
                ("Output", QLineEdit),
                ("Line or pin", QLineEdit),
                ("Active low", QCheckBox),
                ("Command for on", QLineEdit),
                ("Command for off", QLineEdit),
                ("Safe when on", QCheckBox),
                ("Test", partial(QPushButton, "Hold to switch", autoDefault=False)),
            ],
            lambda: self._output_row(Output(f"output {len(self.outputs.fields) + 1}")),
            "an output",
        )

    def set_value(self, rig: Rig) -> None:
        self.base = rig
        self.rate.setValue(rig.rate_hz or 0)
        self.rate.setEnabled(rig.driver != SERIAL)
        self.supply.setValue(rig.supply_v)
        self.injection.setCurrentIndex(self.injection.findData(rig.injection))
        for name, part in self._option_parts.items():
            part.setVisible(name in _OPTION_FIELDS.get(rig.driver, ()))
        for name in ("device", "port"):
            self.options[name].setText(str(rig.options.get(name, "")))
        self.options["terminal"].setCurrentIndex(max(0, self.options["terminal"].findData(rig.options.get("terminal"))))
        baud = rig.options.get("baud")
        self.options["baud"].setValue(baud if isinstance(baud, int) else 115_200)
        self.channels.set_rows([self._channel_row(channel) for channel in rig.channels])
        self.outputs.set_rows([self._output_row(output) for output in rig.outputs])

    def value(self, name: str) -> Rig:
        shown = {
            "device": self.options["device"].text().strip(),
            "port": self.options["port"].text().strip(),
            "terminal": self.options["terminal"].currentData(),
            "baud": int(self.options["baud"].value()),
        }
        words = {output.name: {"on": output.on, "off": output.off} for output in self.base.outputs}
        fields = msgspec.to_builtins(self.base) | {
            "name": name,
            "rate_hz": self.rate.value() or None,
            "supply_v": self.supply.value(),
            "injection": self.injection.currentData(),
            "options": self.base.options | {key: shown[key] for key in _OPTION_FIELDS.get(self.base.driver, ())},
            "channels": [
                {"name": sensor, "input": source, "role": role, "unit": unit}
                | {"volts_per_unit": volts or None, "load_ohm": round(1000 * load_kohm) or None}
                for sensor, source, role, unit, volts, load_kohm, _ in self.channels.rows()
            ],
            "outputs": [
                {"name": output, "line": line, "active_low": low, "on_command": on, "off_command": off, "safe": safe}
                | words.get(output, {})
                for output, line, low, on, off, safe, _ in self.outputs.rows()
            ],
        }
        return validated(fields, Rig, "The rig")

    def _copy_first(self) -> None:
        rows = self.channels.rows()
        self.channels.set_rows([[*r[:3], *rows[0][3:]] if r[2] == "gas" else r for r in rows])

    @staticmethod
    def _channel_row(c: Channel) -> list[Any]:
        return [c.name, c.input, c.role, c.unit, c.volts_per_unit or 0, (c.load_ohm or 0) / 1000, None]

    @staticmethod
    def _output_row(o: Output) -> list[Any]:
        return [o.name, o.line, o.active_low, o.on_command, o.off_command, o.safe, None]
