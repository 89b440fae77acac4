"""The window. Nothing outside this package imports Qt."""

import os

os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
