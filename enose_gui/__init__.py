"""Measure, label, train and classify with an electronic nose. The Python API is `enose_gui.api`."""

__version__ = "0.2.0"
