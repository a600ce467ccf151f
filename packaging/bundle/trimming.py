"""What PyInstaller would collect, but a bundle does better without."""

import re
import subprocess
import sys
import sysconfig
from pathlib import Path

Entry = tuple[str, str, str]
"""PyInstaller's account of a file: its name in the bundle, its source and its kind."""

UNUSED_MODULES = [
    *("readline", "curses", "dbm", "tkinter"),  # The first would bring a library under the GPL.
    *("setuptools", "pkg_resources", "pip", "PyInstaller", "mypy"),
    *("PySide6.QtNetwork", "pyqtgraph.opengl", "pyqtgraph.examples", "numba.np.ufunc.tbbpool"),
    *("numba.np.ufunc.omppool", "PIL._avif", "PIL.AvifImagePlugin"),
]
UNUSED_FILES = re.compile(
    r"/translations/|/sample_data/|opengl32sw|direct_url\.json"
    r"|/plugins/(egldevice|generic|networkinformation|tls|xcbgl|wayland-graphics)"
    r"|/plugins/platforms/(lib)?q(eglfs|linuxfb|minimal|vkkhr|vnc)"
    r"|/plugins/imageformats/(lib)?q(pdf|tga|tiff|wbmp|webp)"
    r"|(?i:virtualkeyboard)|Qt6?(Pdf|Qml|Quick)"
)
RARE_ON_DESKTOPS = re.compile(
    r"lib(python3|ssl|crypto|ffi|sqlite3|bz2|lzma|uuid|expat|mpdec|xcb-(cursor|icccm|image|keysyms|render-util|util))\b"
)
"""The system's libraries that go in. The rest must be the user's own, to match their drivers, fonts and keyboard."""
WORTH_STRIPPING = re.compile(r"libpython|python3|llvmlite|kiwisolver|fontTools|regex")
"""Not all, because `strip` can break a library that a wheel's maker has patched."""


def is_the_systems(source: str) -> bool:
    return sys.platform == "linux" and not source.startswith((sys.prefix, sysconfig.get_path("stdlib")))


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    binaries, datas = (
        [entry for entry in entries if not UNUSED_FILES.search(Path(entry[0]).as_posix())]
        for entries in (binaries, datas)
    )
    if sys.platform == "linux":
        binaries = [
            (name, source, kind)
            for name, source, kind in binaries
            if kind == "SYMLINK" or not is_the_systems(source) or RARE_ON_DESKTOPS.match(name)
        ]
        binaries = _in_use(binaries)
    names = {Path(name) for name, _, _ in binaries + datas}
    binaries, datas = (
        [(name, source, kind) for name, source, kind in entries if kind != "SYMLINK" or Path(source) in names]
        for entries in (binaries, datas)
    )
    return binaries, datas


def stripped(binaries: list[Entry], out: Path) -> list[Entry]:
    """With copies in `out` of the Linux libraries that carry megabytes of symbols for debuggers."""

    def copy(name: str, source: str, kind: str) -> Entry:
        if sys.platform != "linux" or kind == "SYMLINK" or not WORTH_STRIPPING.match(name):
            return name, source, kind
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        subprocess.run(["strip", "--strip-unneeded", "-o", out / name, source], check=True)
        return name, str(out / name), kind

    return [copy(*entry) for entry in binaries]


def _in_use(binaries: list[Entry]) -> list[Entry]:
    """Without the libraries that only a file which has been left out would have loaded."""
    libraries = re.compile(r"^lib(?!python)[^/]*$|\.libs/|^PySide6/Qt/lib/")
    sources = {Path(name).name: source for name, source, kind in binaries if kind != "SYMLINK"}
    waiting = [source for name, source, kind in binaries if kind != "SYMLINK" and not libraries.search(name)]
    needed: set[str] = set()
    while waiting:
        headers = subprocess.check_output(["objdump", "--private-headers", *waiting], text=True)
        new = set(re.findall(r"NEEDED\s+(\S+)", headers)) - needed
        needed, waiting = needed | new, [sources[name] for name in new & sources.keys()]
    return [entry for entry in binaries if Path(entry[0]).name in needed or not libraries.search(entry[0])]
