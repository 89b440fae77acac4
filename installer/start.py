"""Sets E-nose up in the checkout's .venv, and runs it. It needs nothing but Python.

python installer/start.py [ARGUMENTS OF enose]
python installer/start.py --test [ARGUMENTS OF pytest]
"""

import hashlib
import os
import runpy
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def install_packages(for_tests: bool) -> None:
    """Done again only when the list of dependencies changes."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()[:16]
    stamps = [ENVIRONMENT / f"installed-{wanted}-{kind}" for kind in ("tests", "app")]
    if PYTHON.exists() and any(stamp.exists() for stamp in stamps[: 1 if for_tests else 2]):
        return
    print("Installing E-nose's libraries. This takes a few minutes, once.", file=sys.stderr)
    if not any(ENVIRONMENT.glob("installed-*")) and subprocess.call([sys.executable, "-m", "venv", ENVIRONMENT]):
        sys.exit("Python could not make an environment. On Debian or Ubuntu, run: sudo apt-get install python3-venv")
    target = ".[dev]" if for_tests else "."
    if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", target], cwd=ROOT, stdout=sys.stderr):
        sys.exit("The libraries could not be installed; see above. Check the network, then run this again.")
    stamps[0 if for_tests else 1].touch()


def install_system_libraries(for_x11: bool) -> None:
    """Qt's libraries on Linux: installed where that needs no password, and otherwise named."""
    desktop = runpy.run_path(str(ROOT / "enose_gui" / "desktop.py"))
    if sys.platform != "linux" or not (missing := desktop["missing_libraries"](for_x11)):
        return
    command = desktop["install_command"](missing)
    as_root = [] if os.geteuid() == 0 else ["sudo", "--non-interactive"]
    if shutil.which(command[0]) and shutil.which((as_root or command)[0]):
        if command[0] == "apt-get":
            subprocess.call([*as_root, "apt-get", "update", "-qq"], stdout=sys.stderr)
        subprocess.call([*as_root, *command], stdout=sys.stderr)
    if desktop["missing_libraries"](for_x11):
        sys.exit(f"The window needs system libraries. Run this, then start again:\n  sudo {' '.join(command)}")


def run(*arguments: str, folder: Path | None = None) -> int:
    command = [str(PYTHON), "-m", *arguments]
    if folder:
        os.chdir(folder)
    if sys.platform != "win32":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the program, which saves before it ends
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 (this is the check)
        sys.exit(f"E-nose needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] == ["--test"]:
        install_system_libraries(for_x11=False)
        install_packages(for_tests=True)
        return run("pytest", "--numprocesses=2", *arguments[1:], folder=ROOT)
    opens_window = not arguments or (len(arguments) == 1 and not arguments[0].startswith("-"))
    if opens_window and (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        install_system_libraries(for_x11=True)
    install_packages(for_tests=False)
    os.environ["ENOSE_COMMAND"] = "python installer/start.py"
    return run("enose_gui", *arguments)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
