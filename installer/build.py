"""Builds dist/E-nose-VERSION-setup.exe. On Windows, with NSIS on the PATH:

pip install . pyinstaller -c installer/constraints.txt
python installer/build.py
"""

import subprocess
import sys
from pathlib import Path

import enose_resources
from enose_gui import __version__

ROOT = Path(__file__).resolve().parent.parent


def make_icon() -> None:
    from PIL import Image
    from PySide6.QtCore import Qt
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    image = QImage(256, 256, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(enose_resources.ROOT / "icons" / "enose.svg")).render(painter)
    (ROOT / "build").mkdir(exist_ok=True)
    Image.frombytes("RGBA", (256, 256), bytes(image.constBits())).save(ROOT / "build" / "enose.ico")


if __name__ == "__main__":
    make_icon()
    subprocess.run([sys.executable, "-m", "PyInstaller", "--noconfirm", "installer/enose.spec"], cwd=ROOT, check=True)
    if "--no-setup" not in sys.argv:
        subprocess.run(["makensis", f"-DVERSION={__version__}", "installer/enose.nsi"], cwd=ROOT, check=True)
