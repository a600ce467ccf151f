"""Pictures of populations of strings: their genes, their diversity, and what they spell."""

from collections.abc import Sequence

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.amounts import AmountNames
from workbench.core.contracts.genomes import unpack
from workbench.core.offers import Offer
from workbench.core.views import Curves, Dots, Image, Line, Scene, Shape, View
from workbench.learners.evolution.bit_strings import BitStrings
from workbench.learners.evolution.coding import RealCode
from workbench.learners.evolution.readers import ReadsAmounts

SHOWN_POPULATIONS, SHOWN_MEMBERS, SHOWN_GENES = 8, 250, 1024


def genes_view(genes: Array, fitness: Array, operators: Kernel) -> Scene:
    """`genes` is population × member × gene."""
    shown, size, binary = min(len(genes), SHOWN_POPULATIONS), genes.shape[1], isinstance(operators, BitStrings)
    width = min(operators.length if binary else genes.shape[2], SHOWN_GENES)
    borders = [(x, k * size) for k in range(1, shown) for x in (0, width)]

    def draw() -> list[Shape]:
        ranked = np.argsort(-fitness[:shown], kind="stable")[:, :: -(-size * shown // SHOWN_MEMBERS)]
        rows = genes[np.arange(shown)[:, None], ranked].reshape(-1, genes.shape[2])
        image = Image(unpack(rows, width) if binary else rows[:, :width], (0, width), (0, shown * size), span=(0, 1))
        return [image, Line(borders, "ink", 2, pairs=True)] if borders else [image]

    rows = "A row for each member, the fittest at the top" if len(genes) == 1 else "A band for each population"
    note = f"{rows}; {'coloured bits are 1' if binary else 'more colour is a higher gene'}"
    if len(genes) > shown:
        note = f"The first {shown} of {len(genes):,}. {note}"
    axes = "Bit" if binary else "Gene", "Member"
    return Scene("Genes", draw, (0, width), (shown * size, 0), axes, square=False, note=note, rank=0)


def diversity_view(series: str, operators: Kernel) -> Curves:
    axis = "Bits that differ" if isinstance(operators, BitStrings) else "A gene's s.d."
    return Curves("Diversity", {series: "Diversity"}, axis, span=(0, 0.5), rank=2)


def shares(code: Kernel, strings: Array, fields: int) -> Array:
    """String × field: `code.share` for all at once, as a loop in Python would slow the window."""
    if isinstance(code, RealCode):
        return strings[:, :fields]
    places = 2.0 ** np.arange(code.bits)[::-1]
    return unpack(strings, fields * code.bits).reshape(-1, fields, code.bits) @ places / places.sum()


def phenotypes_view(genes: Array, reader: Kernel, offers: Sequence[Offer], names: Sequence[str]) -> list[View]:
    """What each string would do, where that is one or two numbers. There is an offer for each population."""
    offer, amounts = offers[0], isinstance(reader, ReadsAmounts)
    if not all(len(each.amounts) in (1, 2) if amounts else each.values for each in offers):
        return []
    if (reader.reacts and offer.states > 1) or (not amounts and reader.chances):
        return []
    strings = genes[: len(names), :: -(-genes.shape[1] * len(names) // SHOWN_MEMBERS)]
    ranges = np.array([each.amounts if amounts else [(each.values[0], each.values[-1])] for each in offers], float)
    low, high = ranges[:, :, 0].min(axis=0), ranges[:, :, 1].max(axis=0)
    margin = np.where(high > low, high - low, 1) * 0.03
    bounds = list(zip(low - margin, high + margin, strict=True))
    spread = np.linspace(-0.3, 0.3, strings.shape[1])

    def spelled(k: int) -> Array:
        if not amounts:
            values = offers[k].values
            return np.array([[values[reader.code.pick(string, 0, len(values))]] for string in strings[k]])
        return ranges[k, :, 0] + shares(reader.code, strings[k], len(bounds)) * (ranges[k, :, 1] - ranges[k, :, 0])

    def draw() -> list[Shape]:
        if len(bounds) == 2:
            return [Dots(spelled(k), k, 8) for k in range(len(names))]
        return [Dots(np.column_stack([spelled(k), k + spread]), k, 8) for k in range(len(names))]

    called = offer.extra(AmountNames) or AmountNames(("Action", "Second number"))
    title, note = "What the strings say", "A dot for each string" + ", a colour for each population" * (len(names) > 1)
    if len(bounds) == 2:
        return [Scene(title, draw, bounds[0], bounds[1], (called.names[0], called.names[1]), False, note=note)]
    ticks: dict[float, str] = dict(enumerate(names)) if len(names) > 1 else {0: ""}
    rows = len(names) - 0.5, -0.5
    return [Scene(title, draw, bounds[0], rows, (called.names[0], ""), False, y_ticks=ticks, note=note)]
