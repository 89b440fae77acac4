"""From the command to a painted window, beside a bare PySide6 and pyqtgraph one; and `enose --help`."""

from benchmarks.common import enose, print_table, python, seconds, simulated_study

BARE = """
import os, pyqtgraph as pg
app = pg.mkQApp(); plot = pg.PlotWidget(); plot.resize(1366, 730); plot.show()
app.processEvents(); plot.repaint(); os._exit(0)
"""
# The real command, ended once its window has painted the page asked for.
OURS = """
import os, sys
from PySide6.QtCore import QTimer
from enose_gui.cli import main
from enose_gui.ui.window import MainWindow
hook = "show_page" if sys.argv[1:] else "show"
original = getattr(MainWindow, hook)
def shown(window, *arguments):
    original(window, *arguments)
    QTimer.singleShot(0, lambda: (window.repaint(), os._exit(0)))
setattr(MainWindow, hook, shown)
main()
"""

if __name__ == "__main__":
    study = simulated_study(10, 50).folder
    bare, first = seconds(lambda: python("-c", BARE), 7), seconds(lambda: python("-c", OURS), 7)
    opened = seconds(lambda: python("-c", OURS, study), 7)
    rows = [("Bare window", bare), ("E-nose", first), ("E-nose, with 500 sessions open on Measure", opened)]
    print_table(("Window", "Seconds", "Times bare"), [(name, f"{s:.2f}", f"{s / bare:.2f}") for name, s in rows])
    print(f"enose --help: {seconds(lambda: enose('--help'), 7):.2f} s")
