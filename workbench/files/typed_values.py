"""Values as a user types them: TOML or a bare word, lists of those, and ranges."""

import re
import tomllib
from collections.abc import Iterator
from typing import Any

from workbench.core.errors import InputError, quoted
from workbench.engine.sweeping.axes import MOST_LISTED, Range
from workbench.files.experiment_file import check_nesting

_NUMBER = r"[+-]?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})(?:\s*:\s*(\d+))?(\s*:\s*log)?", re.IGNORECASE)
_MARK = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'|[][{},]""")
RANGES = "write a range as 0..1:11 for eleven values, 0.001..1:4:log for equal ratios, or 1..20 for whole numbers"


def typed_value(text: str) -> Any:
    try:
        parsed = tomllib.loads(f"value = {text}")["value"]
    except (ValueError, RecursionError):
        return text
    check_nesting(parsed)
    return parsed


def typed_values(text: str) -> list[Any] | Range:
    """Values and ranges, between commas."""
    items = [item.strip() for item in _items(text)]
    if "" in items:
        raise InputError("has an empty value; list values such as 0.1,0.2,0.5")
    if len(items) == 1 and (alone := _range(items[0])):
        return alone
    values: list[Any] = []
    for item in items:
        values += found.listed() if (found := _range(item)) else [typed_value(item)]
        if len(values) > MOST_LISTED:
            raise InputError(f"a list may hold at most {MOST_LISTED:,} values")
    return values


def _items(text: str) -> Iterator[str]:
    """A comma inside brackets or quotes belongs to its value."""
    depth = start = 0
    for mark in _MARK.finditer(text):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if mark[0] == "," and not depth:
            yield text[start : mark.start()]
            start = mark.end()
    yield text[start:]


def _range(text: str) -> Range | None:
    if not (found := _RANGE.fullmatch(text)):
        if re.match(rf"{_NUMBER}\s*(\.\.|:)", text):
            raise InputError(f"{quoted(text)} is no value; {RANGES}")
        return None
    first, last, count = (typed_value(part or "0") for part in found.groups()[:3])
    if not found[3]:
        if found[4] or not isinstance(first, int) or not isinstance(last, int):
            raise InputError(f"{quoted(text)} does not say how many values; {RANGES}")
        count = abs(last - first) + 1
    return Range.read({"first": first, "last": last, "count": count, "log": bool(found[4])})
