# PyInstaller's recipe: two programs, E-nose-window.exe and enose.exe, on one set of libraries.
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

# Pages, drivers and estimators are imported by name.
by_name = ["sklearn.ensemble", "sklearn.neural_network", "sklearn.svm", "matplotlib.backends.backend_pdf",
           "matplotlib.backends.backend_svg", "tomli_w"]
for package in ("enose_gui", "enose_drivers", "wakepy"):
    by_name += collect_submodules(package)
data = collect_data_files("enose_resources")
for distribution in ("nidaqmx", "nitypes", "numpy", "h5py", "scikit-learn", "PySide6_Essentials", "pyqtgraph", "pyserial"):
    data += copy_metadata(distribution)

analysis = Analysis(
    ["launcher.py"],
    hiddenimports=by_name,
    datas=data,
    excludes=["tkinter", "pandas", "pytest", "IPython", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtNetwork"],
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
    module_collection_mode={"enose_gui.analysis.dtw": "py"},  # numba caches only what has a source file
)
archive = PYZ(analysis.pure)
programs = [
    EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon="../build/enose.ico")
    for name, console in (("enose", True), ("E-nose-window", False))
]
COLLECT(*programs, analysis.binaries, analysis.datas, name="E-nose")
