"""Errors whose text is written for the user. Anything else is a bug, and goes to the log."""


class EnoseError(Exception):
    """Says what happened and, where it helps, what was kept and what to do."""


class DeviceError(EnoseError):
    """The instrument is missing, busy, silent or broken."""
