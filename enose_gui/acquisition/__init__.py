"""Runs cycles on an instrument."""
