"""Workers on other machines, through a Dask scheduler that the user runs. This end only connects, and never listens."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Any

from workbench.core.errors import InputError, quoted
from workbench.engine.sweeping.grid import Grid

CONNECT_SECONDS, VACANT_SECONDS = 5, 60
LOST = "the connection to the scheduler was lost"


class Cluster:
    def __init__(self, address: str) -> None:
        self._name = f"cluster {quoted(address)}"
        try:
            import distributed
        except ImportError:
            raise InputError(
                f"{self._name}: needs Dask, which is not installed; it comes with learning-workbench[cluster]"
            ) from None
        for name in "distributed", "distributed.client":  # Its failures reach the user as one message.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        try:
            distributed.comm.get_address_host_port(address.strip())  # Given none, Dask would start a cluster.
        except (ValueError, NotImplementedError):
            raise InputError(f"{self._name}: needs a scheduler's address, such as tcp://127.0.0.1:8786") from None
        try:
            self._client: Any = distributed.Client(address.strip(), timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError) as error:
            raise InputError(f"{self._name}: no Dask scheduler answers there ({error})") from None
        self._executor = self._client.get_executor(pure=False)
        self._shared: tuple[Grid, Any] | None = None
        self._count, self._counted, self._staffed = 0, -1.0, time.monotonic()

    def count(self) -> int:
        now = time.monotonic()
        if now > self._counted + 1:
            try:
                if self._client.status != "running":
                    raise ConnectionError
                self._count, self._counted = sum(self._client.nthreads().values()), now
            except OSError:
                raise InputError(f"{self._name}: {LOST}") from None
        if self._count:
            self._staffed = now
        elif now > self._staffed + VACANT_SECONDS:
            raise InputError(f"{self._name}: has had no workers for {VACANT_SECONDS} seconds")
        return self._count

    def cores_each(self, points: int) -> int:
        return 1

    def submit(self, function: Callable[..., Any], grid: Grid, *arguments: Any) -> Future[Any]:
        if not self._shared or self._shared[0] is not grid:
            # As a task's result, the grid travels once, and the scheduler can make it again if a worker dies.
            self._shared = grid, self._client.submit(Grid.model_copy, grid, pure=False)
        return self._executor.submit(function, self._shared[1], *arguments)

    def died(self, error: BaseException) -> bool:
        """Points report their own failures, so any other exception is the cluster's."""
        from distributed import KilledWorker

        if isinstance(error, KilledWorker):
            self._shared = None
            return True
        if isinstance(error, CancelledError | OSError):
            raise InputError(f"{self._name}: {LOST}")
        raise InputError(
            f"{self._name}: could not run the sweep ({type(error).__name__}: {error}). "
            "The scheduler and the workers need the same versions of Learning Workbench and Dask as this machine"
        )

    def close(self) -> None:
        self._client.close()
