"""The view for someone who only classifies."""
