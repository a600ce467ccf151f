"""A store for kernels that are no part of a run, such as those that views work with."""

from workbench.core.store import Sheet, Store


def spare_store() -> Store:
    """It has one replicate, and nothing in it is saved or recorded."""
    return Store(0, range(1), {}, Sheet(1))
