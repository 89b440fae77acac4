"""Fitting methods. Only worker code imports this package, since scikit-learn is slow to load."""
