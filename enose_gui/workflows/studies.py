"""Opens a study."""

from collections.abc import Callable
from pathlib import Path

from enose_gui.acquisition.recovery import recover_all
from enose_gui.jobs import Job
from enose_gui.storage.study import Listing, Study


def list_sessions(
    study: Study | Path | str, job: Job | None = None, tell: Callable[[str], None] | None = None
) -> Listing:
    """The study's sessions, after saving any that a crash left behind. `tell` hears of those."""
    for recovery in recover_all():
        if tell:
            tell(recovery.message)
    return as_study(study).listing(job)


def as_study(study: Study | Path | str) -> Study:
    return study if isinstance(study, Study) else Study(study)
