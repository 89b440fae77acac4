"""Rigs and the devices behind them."""
