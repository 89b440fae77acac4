"""Stand-ins for hardware. They know only the rules written here, and show nothing of what real devices do."""

import os
import shutil
import sys

import pytest


def require(*programs):
    """CI sets the variable, so that there a missing tool fails and cannot skip."""
    missing = [name for name in programs if not shutil.which(name)]
    if missing or sys.platform != "linux":
        reason = f"this stand-in needs Linux with {', '.join(programs)}"
        (pytest.fail if os.environ.get("ENOSE_REQUIRE_STAND_INS") else pytest.skip)(reason)
