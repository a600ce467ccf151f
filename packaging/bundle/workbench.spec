"""PyInstaller's recipe, for every system. packaging/build.py runs it, with the project's wheel installed."""

import shutil
import sys
from importlib.metadata import files, version
from pathlib import Path

from PyInstaller.utils.hooks import collect_submodules, collect_data_files, copy_metadata

RECIPE, BUILD = Path(SPECPATH), Path(DISTPATH).parent
sys.path.insert(0, SPECPATH)

import icon
import notices
import trimming

TITLE, IDENTIFIER, VERSION = "Learning Workbench", "local.learning-workbench", version("learning-workbench")

# Every file of the wheel. The sources go in as files too, because the keys of machine code are hashes of them.
own = [file for file in files("learning-workbench") if file.parts[0] == "workbench" and file.suffix != ".pyc"]
modules = [".".join(file.with_suffix("").parts).removesuffix(".__init__") for file in own if file.suffix == ".py"]
datas = [(str(file.locate()), str(file.parent)) for file in own]
datas += [(str(BUILD / "kernels"), "workbench/resources/kernels")]
datas += copy_metadata("learning-workbench") + copy_metadata("numba")
for package in "ziamath", "ziafont", "latex2mathml":
    datas += collect_data_files(package)

# Gymnasium, ziamath and matplotlib import these by name.
by_name = ["ziamath.fonts", "ziafont.fonts", "matplotlib.backends.backend_svg", "matplotlib.backends.backend_pdf"]
by_name += collect_submodules("gymnasium.envs.classic_control") + collect_submodules("gymnasium.envs.toy_text")

found = Analysis(
    [str(RECIPE / "start.py")],
    pathex=[SPECPATH],
    datas=datas,
    hiddenimports=[*modules, *by_name, "self_check"],
    excludes=trimming.UNUSED_MODULES,
    hooksconfig={"matplotlib": {"backends": ["Agg"]}},
)
binaries, datas = trimming.trimmed(found.binaries, found.datas)
# This hook gives each process a new temporary folder, in which matplotlib would index the fonts all over again.
scripts = [script for script in found.scripts if script[0] != "pyi_rth_mplconfig"]
archive = PYZ(found.pure)
notices.gather(BUILD / "licences", binaries, datas)
binaries = trimming.stripped(binaries, BUILD / "stripped")

picture = None if sys.platform == "linux" else str(icon.draw(BUILD / ("icon.ico" if sys.platform == "win32" else "icon.icns")))


def program(name, console):
    return EXE(archive, scripts, exclude_binaries=True, name=name, console=console, icon=picture, upx=False)


# Windows alone keeps programs with a console apart from those without.
programs = [program("workbench", console=sys.platform != "darwin")]
if sys.platform == "win32":
    programs.append(program(TITLE, console=False))
folder = COLLECT(*programs, binaries, datas, name="learning-workbench", upx=False)
shutil.copytree(BUILD / "licences", Path(DISTPATH, "learning-workbench/licences"))

if sys.platform == "darwin":
    project = f"{IDENTIFIER}.project"
    BUNDLE(
        folder,
        Tree(str(BUILD / "licences"), prefix="licences"),
        name=f"{TITLE}.app",
        icon=picture,
        bundle_identifier=IDENTIFIER,
        version=VERSION,
        info_plist={
            "NSPrincipalClass": "NSApplication",
            "CFBundleDocumentTypes": [
                {
                    "CFBundleTypeName": f"{TITLE} project",
                    "CFBundleTypeRole": "Editor",
                    "LSHandlerRank": "Owner",
                    "LSItemContentTypes": [project],
                }
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": project,
                    "UTTypeDescription": f"{TITLE} project",
                    "UTTypeConformsTo": ["public.data", "public.content"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["lwb"]},
                }
            ],
        },
    )
