"""Wording shared by the window and the command line."""

import logging
from collections.abc import Iterable

from enose_drivers.errors import EnoseError
from enose_gui.folders import log_path


def explain(error: BaseException) -> str:
    """One plain message for any exception. A traceback goes only to the log."""
    if isinstance(error, EnoseError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"Cannot use {error.filename}: {error.strerror}."
    logging.getLogger("enose").error("Unexpected error", exc_info=error)
    return (
        f"Something unexpected went wrong ({type(error).__name__}: {error}). "
        f"Saved sessions are unchanged. The details are in {log_path().parent}."
    )


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 6) -> str:
    items = list(names)
    return ", ".join(items[:most]) + (f" and {len(items) - most} more" if len(items) > most else "")


def minutes_and_seconds(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02d}"
