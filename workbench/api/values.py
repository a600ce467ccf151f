"""Between the values of NumPy and pandas, and those of files."""

from collections.abc import Mapping
from os import PathLike, fspath
from typing import Any


def plain(value: Any) -> Any:
    """NumPy's numbers and arrays, pandas's columns, tuples and paths, as a file would give them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, PathLike):
        return fspath(value)
    return [plain(each) for each in value] if isinstance(value, list | tuple) else value


def data_frame(*data: Any, **options: Any) -> Any:
    try:
        import pandas
    except ImportError:
        raise ImportError("a data frame needs pandas, which comes with learning-workbench[frames]") from None
    return pandas.DataFrame(*data, **options)
