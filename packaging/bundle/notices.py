"""Gathers the licences of everything in a bundle. A package whose licence cannot be found stops the build."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import Distribution, distributions, version
from pathlib import Path

from fontTools.ttLib import TTFont  # type: ignore[import-untyped]
from trimming import Entry, is_the_systems

from workbench.core.resources import RESOURCES

TEXTS = Path(__file__).with_name("licences")
NOTICE = re.compile(r"(?i)(^|/)(licen[sc]es/|sboms/.*\.cdx|[^/]*(licen[sc]e|copying|notice)[^/]*$)")
NOT_BUNDLED = {"learning-workbench", "pip", "setuptools", "altgraph", "macholib", "pefile", "pywin32-ctypes"}
COPYRIGHT, LICENCE = 0, 13
"""Entries of a font's table of names."""


def gather(out: Path, binaries: list[Entry], datas: list[Entry]) -> None:
    shutil.rmtree(out, ignore_errors=True)
    shutil.copytree(TEXTS, out)
    packages = sorted(distributions(path=[sysconfig.get_path("purelib")]), key=lambda each: each.name.lower())
    listed = [_package(each, out / "python-packages") for each in packages if each.name not in NOT_BUNDLED]
    python = next(
        file for folder in (sysconfig.get_path("stdlib"), sys.base_prefix) for file in Path(folder).glob("LICENSE.txt")
    )
    _copy(python, out / "Python.txt")
    for file in [*RESOURCES.rglob("*licence.txt"), *RESOURCES.rglob("*.credit.txt")]:
        _copy(file, out / file.relative_to(RESOURCES))
    fonts = [_font(name, source) for name, source, _ in sorted(datas) if name.endswith((".ttf", ".otf"))]
    (out / "fonts/each-font.txt").write_text("\n".join(fonts), encoding="utf-8")
    system = [source for name, source, kind in binaries if kind == "BINARY" and is_the_systems(source)]
    listed += sorted({_library(source, out / "system-libraries") for source in system if "libpython" not in source})
    readme = (TEXTS / "README.txt").read_text(encoding="utf-8")
    values = {"version": version("learning-workbench"), "qt": version("PySide6-Essentials"), "list": "\n".join(listed)}
    (out / "README.txt").write_text(readme.format(**values), encoding="utf-8")


def _copy(source: Path, out: Path) -> None:
    out.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, out)


def _package(package: Distribution, out: Path) -> str:
    texts = [file for file in package.files or () if NOTICE.search(str(file)) and file.suffix not in (".py", ".pyc")]
    if not texts and not (out / package.name).exists():
        raise SystemExit(f"{package.name} comes with no licence, so it cannot be bundled.")
    for file in texts:
        _copy(Path(str(file.locate())), out / package.name / "-".join(file.parts[1:] or file.parts))
    about = package.metadata.json
    classified = [each.rpartition(":: ")[2] for each in about.get("classifier", ()) if each.startswith("License ::")]
    terms = about.get("license_expression") or ", ".join(classified) or str(about.get("license", "see its folder"))
    return f"{package.name} {package.version}: {str(terms).splitlines()[0]}"


def _font(name: str, source: str) -> str:
    with TTFont(source, lazy=True) as font:
        return "\n".join([name, *filter(None, map(font["name"].getDebugName, (COPYRIGHT, LICENCE))), ""])


def _library(source: str, out: Path) -> str:
    """Debian and Ubuntu keep each package's terms in its `copyright` file."""
    owner = subprocess.check_output(["dpkg", "--search", f"*/{Path(source).resolve().name}"], text=True)
    package = owner.partition(":")[0]
    _copy(Path("/usr/share/doc", package, "copyright"), out / f"{package}.txt")
    return f"{package}: system-libraries/{package}.txt"
