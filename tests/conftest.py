import os
import tempfile
import threading
from functools import cache

import platformdirs
import pytest
from hypothesis import settings

from workbench.engine.workers import end_threads

os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

# The developer's own plug-ins stay out, of child processes too. platformdirs reads the second name on Windows.
DATA = tempfile.TemporaryDirectory()
os.environ.update(XDG_DATA_HOME=DATA.name, WIN_PD_OVERRIDE_LOCAL_APPDATA=DATA.name, WORKBENCH_PLUGINS="")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_state_folder(tmp_path_factory, monkeypatch):
    """Autosaved copies must not mix with the user's own, or with another test's."""
    folder = cache(lambda: tmp_path_factory.mktemp("state"))
    monkeypatch.setattr(platformdirs, "user_state_path", lambda name: folder())


@pytest.fixture(autouse=True)
def no_leaked_threads():
    before = set(threading.enumerate())
    yield
    end_threads()
    assert not [thread for thread in set(threading.enumerate()) - before if not thread.daemon]
