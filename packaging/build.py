"""Builds the installers for the system that it runs on, into dist/. It makes its own environment, under build/.

Linux    a .deb and a portable archive; needs binutils, xz and dpkg
Windows  an installer; needs Inno Setup 6
macOS    a .dmg
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RECIPE, BUILD, DIST = ROOT / "packaging/bundle", ROOT / "build", ROOT / "dist"
PYTHON = BUILD / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
FROZEN = BUILD / "frozen"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
STEM = f"learning-workbench-{VERSION}"
MOST_BYTES = 150_000_000


def run(*command: str | Path, **variables: str) -> None:
    """Nothing of the builder's own Python or numba settings may reach the bundle."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "NUMBA", "WORKBENCH"))}
    subprocess.run(command, env=kept | variables, cwd=BUILD, check=True)


def make_environment() -> None:
    """The pinned packages and the project's wheel, so that a bundle holds whatever the wheel does."""
    pins, stamp = RECIPE / "requirements.txt", BUILD / "venv/requirements.txt"
    pip: list[str | Path] = [PYTHON, "-m", "pip", "--disable-pip-version-check"]
    if not stamp.exists() or stamp.read_bytes() != pins.read_bytes():
        venv.create(BUILD / "venv", with_pip=True, clear=True)
        run(*pip, "install", "--quiet", "--no-deps", "--requirement", pins)
        shutil.copy(pins, stamp)
    run(*pip, "install", "--quiet", "--no-deps", "--no-compile", "--force-reinstall", ROOT)
    run(*pip, "check")  # Fails if the project needs a package that has no pin.


def freeze() -> None:
    options: list[str | Path] = ["--noconfirm", "--log-level=WARN", "--workpath=work", "--distpath", FROZEN]
    # The installer packs the modules far better if zlib has not.
    run(PYTHON, "-m", "PyInstaller", *options, RECIPE / "workbench.spec", PYINSTALLER_ZLIB_COMPRESSION_LEVEL="0")


def pack_for_linux(quick: bool) -> list[Path]:
    folder, tree = FROZEN / "learning-workbench", BUILD / "deb"
    shutil.rmtree(tree, ignore_errors=True)
    shutil.copytree(folder, tree / "opt/learning-workbench", symlinks=True, copy_function=os.link)
    shutil.copytree(RECIPE / "linux/share", tree / "usr/share")
    (icons := tree / "usr/share/icons/hicolor/scalable/apps").mkdir(parents=True)
    shutil.copy(ROOT / "workbench/resources/icons/workbench.svg", icons / "learning-workbench.svg")
    (documents := tree / "usr/share/doc/learning-workbench").mkdir(parents=True)
    shutil.copy(folder / "licences/README.txt", documents / "copyright")
    (documents / "licences").symlink_to("/opt/learning-workbench/licences")
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/workbench").symlink_to("/opt/learning-workbench/workbench")

    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    size = sum(file.lstat().st_size for file in tree.rglob("*")) // 1024
    fields = {"version": VERSION, "architecture": architecture, "size": size, "glibc": platform.libc_ver()[1]}
    (tree / "DEBIAN").mkdir()
    (tree / "DEBIAN/control").write_text((RECIPE / "linux/control").read_text().format(**fields))
    run("chmod", "-R", "u+w,go=u,go-w", tree, folder)
    deb = DIST / f"{STEM}-{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", *(["-Zzstd", "-z1"] if quick else ["-Zxz", "-z9"]), "--build", tree, deb)

    portable = BUILD / "portable"
    shutil.rmtree(portable, ignore_errors=True)
    shutil.copytree(folder, portable / folder.name, symlinks=True, copy_function=os.link)
    shutil.copytree(tree / "usr/share", portable / folder.name / "share", ignore=shutil.ignore_patterns("doc"))
    shutil.copy(RECIPE / "linux/add-to-menu.sh", portable / folder.name)
    archive = DIST / f"{STEM}-linux-{platform.machine()}.tar.{'zst' if quick else 'xz'}"
    run("tar", "--owner=0", "--group=0", "--sort=name", "-C", portable, "-caf", archive, folder.name, XZ_OPT="-9 -T0")
    return [deb, archive]


def pack_for_windows(quick: bool) -> list[Path]:
    compiler = shutil.which("iscc") or Path(os.environ["PROGRAMFILES(X86)"], "Inno Setup 6/ISCC.exe")
    installer = DIST / f"{STEM}-windows-setup.exe"
    values = {"Version": VERSION, "Build": BUILD, "Packing": "zip/1" if quick else "lzma2/max"}
    defines = [f"/D{name}={value}" for name, value in values.items()]
    run(compiler, "/Qp", *defines, f"/O{DIST}", f"/F{installer.stem}", RECIPE / "windows/installer.iss")
    return [installer]


def pack_for_macos(quick: bool) -> list[Path]:
    disk, image = BUILD / "disk", DIST / f"{STEM}-macos-{platform.machine()}.dmg"
    shutil.rmtree(disk, ignore_errors=True)
    run("ditto", FROZEN / "Learning Workbench.app", disk / "Learning Workbench.app")
    (disk / "Applications").symlink_to("/Applications")
    shutil.copytree(BUILD / "licences", disk / "Licences")
    packing = "UDZO" if quick else "ULMO"
    run("hdiutil", "create", "-ov", "-volname", "Learning Workbench", "-srcfolder", disk, "-format", packing, image)
    return [image]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument(
        "--quick", action="store_true", help="a trial build: light packing, and one demo's machine code"
    )
    quick = parser.parse_args().quick
    BUILD.mkdir(exist_ok=True)
    DIST.mkdir(exist_ok=True)
    make_environment()
    run(PYTHON, RECIPE / "machine_code.py", BUILD, *["--quick"] * quick)
    freeze()
    pack = {"linux": pack_for_linux, "win32": pack_for_windows, "darwin": pack_for_macos}[sys.platform]
    for file in pack(quick):
        print(f"{file.relative_to(ROOT)}: {file.stat().st_size / 1e6:.1f} MB")
        if file.stat().st_size > MOST_BYTES and not quick:
            sys.exit(f"That is over the limit of {MOST_BYTES / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()
