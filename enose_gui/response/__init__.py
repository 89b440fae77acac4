"""From raw readings to resistance and response."""
