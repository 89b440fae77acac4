"""What the window remembers between runs."""

from PySide6.QtCore import QSettings

from enose_gui.folders import data_folder


def preferences() -> QSettings:
    return QSettings(str(data_folder("settings") / "window.ini"), QSettings.Format.IniFormat)
