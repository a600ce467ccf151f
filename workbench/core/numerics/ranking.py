"""Sorting without allocating, with ties in random order."""

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import shuffle


@compiled
def rank_members(fitness: Array, streams: Array, i: int, ranking: Array) -> None:
    """Sort the members from the fittest down, equals in random order (a shuffle, then Shell's sort)."""
    for k in range(len(ranking)):
        ranking[k] = k
    shuffle(streams, i, ranking)
    stride = len(ranking)
    while stride > 1:
        stride = max(stride * 5 // 11, 1)
        for k in range(stride, len(ranking)):
            member, place = ranking[k], k
            while place >= stride and fitness[ranking[place - stride]] < fitness[member]:
                ranking[place] = ranking[place - stride]
                place -= stride
            ranking[place] = member
