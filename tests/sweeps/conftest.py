from concurrent.futures import Future

import pytest

from workbench.engine.sweeping import workers


class Here(workers.Processes):
    """Works in the test's own process, which saves the second that a worker takes to start."""

    def submit(self, function, grid, *arguments):
        future = Future()
        future.set_result(function(grid, *arguments))
        return future


@pytest.fixture
def here(monkeypatch):
    monkeypatch.setattr(workers, "Processes", Here)
