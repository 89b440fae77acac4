import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication, QImage

from enose_gui.ui.sessions.import_dialog import ImportDialog
from enose_gui.ui.sessions.rename import RenameDialog
from helpers import enose, fill_study, smell


def test_a_dropped_folder_is_previewed_corrected_once_and_the_layout_is_reused(user, study, tmp_path):
    rng = np.random.default_rng(0)
    (folder := tmp_path / "runs").mkdir()
    for path in (folder / "mint_01.txt", folder / "sage_02.txt", tmp_path / "mint_03.txt"):
        np.savetxt(path, smell(1, rng))
    user.open(study)
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(folder)])
    user.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    )
    user.settle()
    dialog = user.window.findChild(ImportDialog)
    assert "4 sensors" in dialog.understood.text() and "no known rate" in dialog.understood.text()
    for correct in (
        lambda: dialog.roles[3].setCurrentText("humidity"),
        lambda: dialog.label_from.setCurrentText("File name"),
        lambda: (dialog.rate.setValue(2), dialog.rate.editingFinished.emit()),
        lambda: dialog.marks.setChecked(True),
        lambda: dialog.exposure.setRegion((8, 50)),
    ):
        correct()
        user.settle()
    assert study.listing().entries == []
    user.click(dialog.ok)
    user.settle()
    enose("import", study.folder, tmp_path / "mint_03.txt")
    infos = [entry.info for entry in study.listing().entries]
    assert sorted(info.details.label for info in infos) == ["mint", "mint", "sage"]
    assert {(len(i.rig.gas_columns), i.rate_hz, i.phase("exposure").start) for i in infos} == {(3, 2, 8)}


def test_filters_merging_labels_exports_and_the_out_of_date_mark(user, study, tmp_path):
    fill_study(study, "ABC", 4)
    user.open(study)
    user.train()
    page = user.go("Sessions")
    page.filters["label"].setCurrentText("C")
    assert page.table.rowCount() == 4
    user.will_pick(tmp_path / "out")
    page.exporter.sessions("csv")
    user.settle()
    assert len(list((tmp_path / "out").glob("*.json"))) == 4
    page.rename_label()
    dialog = page.findChild(RenameDialog)
    dialog.old.setCurrentText("C")
    user.type(dialog.new, "b")
    user.click(dialog.ok)
    user.settle()
    assert study.listing().labels == ["A", "B"] and page.table.rowCount() == 12
    assert "Out of date: 4 sessions" in user.go("Classify").stale.text()


def test_a_plot_is_saved_as_png_svg_and_pdf_and_copied(user, study, tmp_path):
    fill_study(study, "AB", 4)
    user.open(study)
    canvas = user.train().results.map.canvas
    copy, save = canvas.actions()
    for name in ("map.png", "map.svg", "map.pdf"):
        user.will_pick(tmp_path / name)
        save.trigger()
    svg = (tmp_path / "map.svg").read_text()
    assert "PC 1" in svg and (tmp_path / "map.pdf").read_bytes().startswith(b"%PDF")
    copy.trigger()
    assert QGuiApplication.clipboard().image().size() == QImage(tmp_path / "map.png").size() != QImage().size()
    QGuiApplication.clipboard().clear()
