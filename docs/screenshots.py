"""Makes the README's picture from a simulated study: python -m docs.screenshots"""

from pathlib import Path

from benchmarks.common import simulated_study
from benchmarks.driving import go, open_window, pause, wait
from enose_gui.acquisition.messages import SetSpeed

if __name__ == "__main__":
    window = open_window(simulated_study(4, 10))
    window.set_theme("Light")
    page = go(window, "Measure")
    page.form.label.setText("Mint")
    page.start()
    page.form.label.setText("Basil")
    wait(lambda: (cycle := window.bench.status.cycle) and cycle.elapsed_s > 610)
    window.bench.send(SetSpeed(1))
    pause(0.5)
    window.status.study.setText("Study: Herbs")
    window.side.study_name.setText("Herbs")
    window.grab().save(str(Path(__file__).with_name("measure.png")))
    window.leave(finish=False)
