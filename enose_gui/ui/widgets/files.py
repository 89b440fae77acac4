"""File dialogs that open where the last one of their kind was left."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from enose_gui.ui.preferences import preferences


def choose_folder(parent: QWidget, title: str) -> Path | None:
    return _remembered(title, QFileDialog.getExistingDirectory(parent, title, _last(title)))


def choose_file(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> Path | None:
    where = str(start or _last(title))
    return _remembered(title, QFileDialog.getOpenFileName(parent, title, where, f"{kinds};;All files (*)")[0])


def choose_files(parent: QWidget, title: str, kinds: str, start: Path | None = None) -> list[Path]:
    names = QFileDialog.getOpenFileNames(parent, title, str(start or _last(title)), f"{kinds};;All files (*)")[0]
    _remembered(title, names[0] if names else "")
    return [Path(name) for name in names]


def choose_target(parent: QWidget, title: str, kinds: str, name: str) -> Path | None:
    """The user has agreed to replace a file of that name."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(Path(_last(title)) / name), kinds)
    path = _remembered(title, chosen)
    if path is None or path.suffix:
        return path
    path = path.with_suffix(kind.rpartition("*")[2].rstrip(")"))  # the dialog asked only about the bare name
    question = f"A {path.suffix} file of that name exists. Replace it?"
    return (
        path
        if not path.exists() or QMessageBox.question(parent, title, question) == QMessageBox.StandardButton.Yes
        else None
    )


def _last(title: str) -> str:
    return str(preferences().value(f"folders/{title}", str(Path.home())))


def _remembered(title: str, name: str) -> Path | None:
    if not name:
        return None
    preferences().setValue(f"folders/{title}", str(Path(name).parent))
    return Path(name)
