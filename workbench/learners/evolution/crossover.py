"""Where two parents are cut. It sees only their length, so it serves bits and real genes alike."""

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import below, uniform
from workbench.core.parameters import Number

CROSSOVERS = ("one-point", "two-point", "uniform", "none")
ONE_POINT, TWO_POINT, UNIFORM, NONE = range(len(CROSSOVERS))


def rate_setting(default: float) -> Number:
    """The parameter that goes with a choice called `crossover`."""
    return Number(
        default,
        0,
        1,
        label="Crossover rate",
        symbol="χ",
        used=lambda model, _: model.crossover != "none",
        help="The chance that a child is a mix. Otherwise it is a copy of one parent.",
    )


@compiled
def stretch(crossover: int, rate: float, length: int, streams: Array, i: int) -> tuple[int, int]:
    """The first gene that a pair swaps, and the one after the last. Uniform crossover swaps half of them."""
    first = stop = length
    if crossover != NONE and uniform(streams, i) < rate:
        first = 0 if crossover == UNIFORM else 1 + below(streams, i, length - 1)
        if crossover == TWO_POINT and length > 2:
            second = 1 + below(streams, i, length - 2)
            first, stop = (second, first) if second < first else (first, second + 1)
    return first, stop
