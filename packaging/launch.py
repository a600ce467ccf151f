"""Sets up .venv if needed, then starts Learning Workbench. It needs nothing but Python.

python3 packaging/launch.py               open the window
python3 packaging/launch.py test [ARGS]   run the tests; ARGS go to pytest
python3 packaging/launch.py ARGS          anything else goes to `workbench`
"""

import compileall
import ctypes
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")

# What Qt loads from a Linux system, with the package that holds it for apt and for pacman.
# dnf and zypper find a package by the library's own name.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd"),
    "libX11.so.6": ("libx11-6", "libx11"),
    "libX11-xcb.so.1": ("libx11-xcb1", "libx11"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
    "libxcb-render-util.so.0": ("libxcb-render-util0", "xcb-util-renderutil"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-sync.so.1": ("libxcb-sync1", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
}


def can_load(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def install_command(libraries: "list[str]", needs_venv: bool) -> str:
    """The one shell command that installs what is missing; empty for an unknown package manager."""
    if shutil.which("apt-get"):
        packages = [QT_LIBRARIES[name][0] for name in libraries] + ["python3-venv"] * needs_venv
        return f"apt-get update && apt-get install -y --no-install-recommends {' '.join(packages)}"
    if shutil.which("pacman"):
        return f"pacman -S --needed --noconfirm {' '.join(sorted({QT_LIBRARIES[name][1] for name in libraries}))}"
    for manager in filter(shutil.which, ("dnf", "zypper")):
        return f"{manager} install -y " + " ".join(f'"{name}()(64bit)"' for name in libraries)
    return ""


def see_to_system(needs_qt: bool) -> None:
    libraries = [name for name in QT_LIBRARIES if needs_qt and not can_load(name)]
    needs_venv = not PYTHON.exists() and not importlib.util.find_spec("ensurepip")
    if not libraries and not needs_venv:
        return
    missing = ", ".join(libraries + ["Python's venv module"] * needs_venv)
    if not (command := install_command(libraries, needs_venv)):
        sys.exit(f"Please install these with your system's package manager, then try again: {missing}")
    shell = ["sh", "-c", command] if os.geteuid() == 0 else ["sudo", "sh", "-c", command]
    print(
        f"This system lacks {missing}.\nThis command installs what is needed:\n\n    {shlex.join(shell)}\n",
        file=sys.stderr,
    )
    agreed = os.geteuid() == 0 or (sys.stdin.isatty() and input("Run it now? [y/N] ").strip().lower() in ("y", "yes"))
    if not agreed or not shutil.which(shell[0]) or subprocess.call(shell, stdout=sys.stderr):
        sys.exit("Run that command, then try again.")


def set_up(testing: bool) -> None:
    """Install the project into .venv, unless this very pyproject.toml was installed there already."""
    version = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    stamp, wanted = VENV / "installed.txt", f"{version} dev" if testing else version
    if PYTHON.exists() and stamp.exists() and stamp.read_text().startswith(wanted):
        return
    print("Setting up .venv. This takes a minute or two, the first time only.", file=sys.stderr)
    if not PYTHON.exists() or not stamp.exists():
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    install = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", ".[dev]" if testing else "."]
    if subprocess.call(install, cwd=ROOT, stdout=sys.stderr):
        sys.exit("The packages could not be installed; pip's message above says why.")
    compileall.compile_dir(ROOT / "workbench", quiet=1)  # pip does so for all but an editable package.
    stamp.write_text(wanted)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Learning Workbench needs Python 3.11 or later.")
    testing = arguments[:1] == ["test"]
    if sys.platform == "linux":
        see_to_system(needs_qt=testing or not arguments or bool(Path(arguments[0]).suffix))
    set_up(testing)
    if testing:
        return subprocess.call([str(PYTHON), "-m", "pytest", "-q", "-n", "auto", *arguments[1:]], cwd=ROOT)
    return subprocess.call([str(PYTHON), "-P", "-m", "workbench", *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
