"""From sessions to predictions."""
