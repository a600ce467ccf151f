"""What a bundle runs first."""

import os
import platform
import sys


def choose_processor() -> None:
    """Have numba compile for the kind of processor that the shipped machine code is for, if this is one.

    Code for two kinds can differ in the last bit, so all code is for the one kind, shipped or not, and for good.
    """
    import numpy as np

    if "X86_V3" in np.show_config("dicts")["SIMD Extensions"].get("found", ()):
        name = "x86-64-v3"
    elif (sys.platform, platform.machine()) == ("darwin", "arm64"):
        name = "apple-m1"
    else:
        return
    if "NUMBA_CPU_NAME" not in os.environ:
        os.environ.update(NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES="")


def spare_other_programs() -> None:
    """A file manager or a browser that the window starts must load its own libraries, and not the bundle's."""
    if sys.platform == "linux":
        os.environ.pop("LD_LIBRARY_PATH", None)
        if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
            os.environ["LD_LIBRARY_PATH"] = original
        for name in "QT_PLUGIN_PATH", "QML2_IMPORT_PATH":
            os.environ.pop(name, None)
        os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # So the bundle's own children set them up again.


if __name__ == "__main__":
    spare_other_programs()
    choose_processor()

    from workbench.cli import main

    main()
