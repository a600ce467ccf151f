"""The `workbench` command: it opens the window, unless a subcommand is named."""

import runpy
import sys
from pathlib import Path

from workbench.engine import children
from workbench.engine.start_up import for_good


def main() -> None:
    arguments = sys.argv[1:]
    if getattr(sys, "frozen", False) and arguments[:1] == [children.FLAG]:
        runpy.run_module(arguments[1], run_name="__main__")
        return
    if not arguments or (len(arguments) == 1 and Path(arguments[0]).suffix and not arguments[0].startswith("-")):
        with for_good():
            from workbench.gui.app import open_window

        sys.exit(open_window(Path(arguments[0]) if arguments else None))
    with for_good():
        from workbench.commands import execute

    execute(arguments)
