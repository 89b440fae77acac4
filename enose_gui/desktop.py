"""Checks that a window can open, since Qt aborts without a plain word when it cannot.

It uses the standard library only: installer/start.py runs it before anything is installed.
"""

import ctypes
import os
import shutil
import sys

# Library -> its package for apt, dnf and pacman.
_ALWAYS = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_FOR_X11 = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libX11-xcb", "libx11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-util.so.1": ("libxcb-util1", "xcb-util", "xcb-util"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil", "xcb-util-renderutil"),
    **{
        f"libxcb-{name}.so.{version}": (f"libxcb-{name}{version}", "libxcb", "libxcb")
        for name, version in {"randr": 0, "render": 0, "shape": 0, "shm": 0, "sync": 1, "xfixes": 0, "xkb": 1}.items()
    },
}
_INSTALLERS = (("apt-get", "install", "-y"), ("dnf", "install", "-y"), ("pacman", "-S", "--noconfirm"))


def has_display() -> bool:
    wanted = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    return sys.platform != "linux" or any(os.environ.get(name) for name in wanted)


def missing_libraries(for_x11: bool) -> list[str]:
    if sys.platform != "linux":
        return []
    missing = []
    for library in {**_ALWAYS, **(_FOR_X11 if for_x11 else {})}:
        try:
            ctypes.CDLL(library)
        except OSError:
            missing.append(library)
    return missing


def install_command(libraries: list[str]) -> list[str]:
    """For this system's package manager; apt's where none is known."""
    manager = next((index for index, command in enumerate(_INSTALLERS) if shutil.which(command[0])), 0)
    packages = dict.fromkeys({**_ALWAYS, **_FOR_X11}[library][manager] for library in libraries)
    return [*_INSTALLERS[manager], *packages]


def why_no_window() -> str:
    if not has_display():
        command = os.environ.get("ENOSE_COMMAND", "enose")
        return f"There is no display, so the window cannot open. The command line does the same jobs: {command} --help"
    on_x11 = os.environ.get("QT_QPA_PLATFORM", "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb") == "xcb"
    if missing := missing_libraries(on_x11):
        return f"The window needs system libraries. Install them with:\n  sudo {' '.join(install_command(missing))}"
    return ""
