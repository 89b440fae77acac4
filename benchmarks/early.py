"""Accuracy on `mixtures` against the share of the exposure used, and against the number of sensors."""

from benchmarks.common import print_table, public_study
from enose_gui import catalogue
from enose_gui.analysis.early import trade_offs
from enose_gui.analysis.recipe import Recipe
from enose_gui.analysis.schemes import Scheme
from enose_gui.jobs import Job
from enose_gui.workflows.training import training_data

if __name__ == "__main__":
    auto = catalogue.load(Recipe, "auto")
    found = trade_offs(auto, training_data(public_study("mixtures"), auto, Job()), Scheme("fold"), Job())
    for title, points, form in (("Exposure", found.by_exposure, "{:.0%}"), ("Sensors", found.by_sensors, "{}")):
        print_table(
            (title, *(form.format(p.x) for p in points)), [("Accuracy", *(f"{p.accuracy:.1%}" for p in points))]
        )
