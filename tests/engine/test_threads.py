import math
import multiprocessing
import threading
from collections import deque

import pytest

from workbench.engine.workers import bundles, share_out


def two_threads_meet():
    meeting, met = threading.Barrier(2, timeout=20), set()
    share_out(lambda _: (meeting.wait(), met.add(threading.current_thread())), deque("ab"), 2, math.inf)
    assert len(met) == 2


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="it cannot fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_gets_threads_of_its_own():
    two_threads_meet()
    child = multiprocessing.get_context("fork").Process(target=two_threads_meet, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_failure_on_another_thread_is_raised():
    meeting, caller = threading.Barrier(2, timeout=20), threading.current_thread()

    def job(_):
        meeting.wait()
        if threading.current_thread() is not caller:
            raise KeyError

    with pytest.raises(KeyError):
        share_out(job, deque("ab"), 2, math.inf)


@pytest.mark.parametrize(
    ("workers", "seconds", "sizes"),
    [(2, 0, [1] * 10), (1, 0.01, [10]), (2, 0.01, [3, 3, 2, 2]), (1, 0.03, [5, 5]), (2, 5, [1] * 10)],
)
def test_batches_are_bundled_only_as_far_as_a_run_can_still_pause(workers, seconds, sizes):
    found = bundles(range(10), workers, seconds)
    assert list(map(len, found)) == sizes
    assert [batch for bundle in found for batch in bundle] == list(range(10))
