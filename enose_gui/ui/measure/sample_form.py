"""What is said about the next sample."""

from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from enose_gui.plan import Vial
from enose_gui.session import Details
from enose_gui.storage.study import Listing
from enose_gui.ui.preferences import preferences
from enose_gui.ui.widgets.basics import CompletingEdit, captioned, combo, row
from enose_gui.ui.widgets.number_edit import humidity_edit, temperature_edit

_GROUP_HINT = "Bottle or lot"


class SampleForm(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.label, self.group = CompletingEdit("Now or later"), CompletingEdit(_GROUP_HINT)
        self.group.setToolTip("Sessions of one group are never split between training and testing.")
        self.notes, self.role = QLineEdit(), combo(("sample", "blank", "reference"))
        self.operator = QLineEdit(str(preferences().value("operator", "")))
        self.temperature, self.humidity = temperature_edit(), humidity_edit()
        self.repeats = QSpinBox(minimum=1, maximum=999, suffix=" ×")
        self.repeats.setToolTip("Cycles in a row, all with this label.")
        for narrow in (self.temperature, self.humidity):
            narrow.setFixedWidth(52)
        self.setLayout(
            row(
                (captioned("Next label", self.label), 4),
                (captioned("Group", self.group), 3),
                captioned("Role", self.role),
                (captioned("Notes", self.notes), 3),
                (captioned("Operator", self.operator), 2),
                captioned("°C", self.temperature),
                captioned("% RH", self.humidity),
                captioned("Repeat", self.repeats),
            )
        )

    def show_planned(self, vial: Vial | None) -> None:
        """While the plan is followed, it gives the label, the group and the role."""
        if vial or not self.label.isEnabled():
            self.label.setText(vial.label if vial else "")
            self.group.setText(vial.group if vial else "")
            self.role.setCurrentText(vial.role if vial else "sample")
        for field in (self.label, self.group, self.role, self.repeats):
            field.setEnabled(vial is None)
        self.group.setPlaceholderText("" if vial else _GROUP_HINT)

    def offer(self, listing: Listing) -> None:
        self.label.offer(listing.labels)
        self.group.offer(listing.groups)

    def details(self) -> Details:
        return Details(
            label=self.label.text(),
            group=self.group.text(),
            role=self.role.currentText(),  # type: ignore[arg-type]
            notes=self.notes.text().strip(),
            operator=self.operator.text().strip(),
            temperature_c=self.temperature.value(),
            humidity_pct=self.humidity.value(),
        )

    def clear_for_next(self) -> None:
        """Only the operator stays, so that nothing about one sample slips into the next."""
        preferences().setValue("operator", self.operator.text().strip())
        for edit in (self.label, self.group, self.notes, self.temperature, self.humidity):
            edit.clear()
        self.repeats.setValue(1)
        self.role.setCurrentIndex(0)
