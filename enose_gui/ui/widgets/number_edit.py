"""A field for a number that may be left empty."""

import math

from PySide6.QtWidgets import QLineEdit

from enose_drivers.errors import EnoseError
from enose_gui.formats import numbers


class NumberEdit(QLineEdit):
    def __init__(self, name: str, low: float, high: float) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._name, self._low, self._high = name, low, high

    def value(self) -> float | None:
        if not self.text().strip():
            return None
        value = numbers.parse(self.text().replace(",", "."), ".")
        if value is None or math.isnan(value) or not self._low <= value <= self._high:
            raise EnoseError(
                f"{self._name} must be a number from {self._low:g} to {self._high:g}, not '{self.text()}'."
            )
        return value


def temperature_edit() -> NumberEdit:
    return NumberEdit("The temperature", -100, 500)


def humidity_edit() -> NumberEdit:
    return NumberEdit("The humidity", 0, 100)
