"""How long the window stalls while it trains during a cycle, and how soon Classify answers."""

import os
import shutil
import tempfile

from benchmarks.common import FOLDER, print_table, seconds, simulated_study
from benchmarks.driving import StallMeter, go, open_window, pause, settle, wait
from enose_gui.acquisition.messages import Stop
from enose_gui.analysis.recipe import DEFAULT_RECIPE
from enose_gui.storage.study import Study

if __name__ == "__main__":
    # A copy by links, since the cycles and models of this run must not stay in the shared study.
    study = Study(
        shutil.copytree(
            simulated_study(10, 50).folder, tempfile.mkdtemp(dir=FOLDER), copy_function=os.link, dirs_exist_ok=True
        )
    )
    window = open_window(study)
    classify, train, measure = (go(window, name) for name in ("Classify", "Train", "Measure"))
    classify.sessions.setCurrentIndex(20)

    def click_and_wait() -> None:
        classify.classify_button.click()
        wait(lambda: classify.result.prediction)
        window.repaint()

    rows = []
    for recipe in (DEFAULT_RECIPE, "random-forest"):
        go(window, "Measure")
        window.bench.pretend("", 5.0)
        measure.start()
        pause(2)
        train.options.recipe_box.setCurrentText(recipe)
        meter = StallMeter()
        training_s = seconds(lambda: (train.train(), settle(window)))
        stall_ms = meter.stop()
        window.bench.send(Stop())
        wait(lambda: not window.bench.busy)
        go(window, "Classify")
        clicks_ms = []
        for index in range(20, 30):
            classify.sessions.setCurrentIndex(index)
            clicks_ms.append(1000 * seconds(click_and_wait))
        rows.append(
            (recipe, f"{training_s:.1f}", f"{stall_ms:.0f}", f"{clicks_ms[0]:.0f}", f"{sorted(clicks_ms)[5]:.0f}")
        )
    window.leave(finish=False)
    print_table(
        ("Recipe", "Train and validate, s", "Longest stall, ms", "First click to answer, ms", "Median, ms"), rows
    )
