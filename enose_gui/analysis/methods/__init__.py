"""Reductions and classifiers as scikit-learn estimators. Only a fit loads them, since scikit-learn is slow to load."""
