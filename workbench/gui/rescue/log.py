"""A log file, for a window that was not started from a terminal."""

import faulthandler
import os
import sys
from datetime import datetime
from pathlib import Path

import platformdirs

MOST_BYTES = 2**20


def path() -> Path:
    return platformdirs.user_log_path("learning-workbench", appauthor=False) / "window.log"


def take_output() -> None:
    """From now on the log gets all that this process, Qt and child processes print, and the place of a crash."""
    try:
        path().parent.mkdir(parents=True, exist_ok=True)
        if path().exists() and path().stat().st_size > MOST_BYTES:
            path().replace(path().with_suffix(".old.log"))
        log = path().open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
        print(f"Started {datetime.now():%Y-%m-%d %H:%M:%S}", file=log)
    except OSError:  # The window matters more than its log.
        return
    sys.stdout = sys.stderr = log
    for stream in 1, 2:
        os.dup2(log.fileno(), stream)
    faulthandler.enable(log)
