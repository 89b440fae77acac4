"""Measures speed and accuracy beside peers. `python -m benchmarks [NAME...]` runs them all, or some."""
