import pytest

from workbench.engine.sweeping import workers


@pytest.fixture
def here(monkeypatch):
    """Points run in the test's own process, which saves the second that a worker takes to start."""
    monkeypatch.setattr(workers, "Processes", workers.ThisProcess)
