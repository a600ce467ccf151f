import json
import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="Only on Linux does a window outlive a fork.")
def test_after_200_kills_the_file_is_always_the_old_one_or_the_new_one_whole(tmp_path):
    command = [sys.executable, "-m", "tests.gui.killed", tmp_path, "200"]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    done = subprocess.run(command, cwd=Path(__file__).parents[2], env=environment, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    seen = json.loads(done.stdout)
    assert seen["old"] + seen["new"] == 200
    assert min(seen[outcome] for outcome in ("old", "new", "in mid-write", "recovered")) >= 10
