"""Growing, crossing and mutating trees (Koza 1992). Whole subtrees change places, so every child is a valid tree."""

from typing import NamedTuple

from workbench.core.compiling import Array, compiled
from workbench.core.numerics.chance import below, normal, uniform
from workbench.core.numerics.vectors import copy
from workbench.learners.evolution.trees import FIRST_FUNCTION, FIRST_INPUT, arity, constant, constant_node, end_of

INNER_SHARE = 0.9
"""How often a cut falls on a function, and not on a leaf."""
SHALLOWEST_FOUNDER, DEEPEST_GRAFT = 2, 3
NUDGE = 20
"""The standard deviation of a change to a constant, in hundredths."""


@compiled
def depth_of(tree: Array, pending: Array) -> int:
    """The most links from the root to a leaf. `pending` holds the depths of the arguments that are still to come."""
    deepest = top = 0
    pending[0] = 0
    for node in tree[: end_of(tree, 0)]:
        depth = pending[top]
        deepest = max(deepest, depth)
        pending[top] = pending[top + 1] = depth + 1
        top += arity(node) - 1
    return deepest


@compiled
class TreeOperators(NamedTuple):
    room: int
    """The most nodes in a tree."""
    functions: Array
    inputs: int
    constants: bool
    founder_depth: int
    depth_limit: int
    crossover_rate: float
    mutation: float
    pending: Array
    graft: Array
    spare: Array
    """These three are working space."""

    def found(self, genome: Array, streams: Array, i: int) -> None:
        """Ramped half-and-half: each depth is as likely, and half the trees are full."""
        deepest = min(self.founder_depth, self.depth_limit)
        shallowest = min(SHALLOWEST_FOUNDER, deepest)
        for first in range(0, len(genome), self.room):
            depth = shallowest + below(streams, i, deepest - shallowest + 1)
            full = depth if uniform(streams, i) < 0.5 else 1
            self.grow(genome[first : first + self.room], full, depth, streams, i)

    def grow(self, tree: Array, least: int, most: int, streams: Array, i: int) -> int:
        """Write a random tree, whose leaves lie at depths from `least` to `most` as room allows. Returns its size."""
        pending, kinds = self.pending, len(self.functions)
        leaves = min(self.inputs + int(self.constants), kinds)
        pending[0] = size = top = 0
        while top >= 0:
            depth, node = pending[top], self.functions[below(streams, i, kinds)]
            stops = depth >= most or (depth >= least and below(streams, i, kinds + leaves) < leaves)
            tree[size] = self.leaf(streams, i) if stops or size + top + arity(node) >= self.room else node
            pending[top] = pending[top + 1] = depth + 1
            top += arity(tree[size]) - 1
            size += 1
        return size

    def leaf(self, streams: Array, i: int) -> int:
        """An input, or a constant from −1 to 1. However many inputs there are, a quarter of leaves are constants."""
        if self.constants and below(streams, i, min(self.inputs + 1, 4)) == 0:
            return constant_node(below(streams, i, 201) - 100)
        return FIRST_INPUT + below(streams, i, self.inputs)

    def cut(self, tree: Array, streams: Array, i: int) -> int:
        """A random node."""
        size = end_of(tree, 0)
        inner = size > 1 and uniform(streams, i) < INNER_SHARE
        node = below(streams, i, size)
        while (arity(tree[node]) > 0) != inner:
            node = below(streams, i, size)
        return node

    def splice(self, host: Array, at: int, graft: Array, child: Array) -> None:
        """`child` is `host` with `graft` for the subtree `at`, or plain `host` if that would be too large or deep."""
        rest = host[end_of(host, at) : end_of(host, 0)]
        copy(host, child)
        if at + len(graft) + len(rest) <= self.room:
            copy(graft, child[at:])
            copy(rest, child[at + len(graft) :])
            if depth_of(child, self.pending) > self.depth_limit:
                copy(host, child)

    def mate(
        self, mother: Array, father: Array, child: Array, sibling: Array, streams: Array, i: int
    ) -> tuple[int, int]:
        """The children are their parents with a subtree swapped, between their trees for one output.

        Returns where each parent was cut, or −1.
        """
        copy(mother, child)
        copy(father, sibling)
        if uniform(streams, i) < self.crossover_rate:
            first = self.room * below(streams, i, len(mother) // self.room)
            hers, his = mother[first : first + self.room], father[first : first + self.room]
            her_cut, his_cut = self.cut(hers, streams, i), self.cut(his, streams, i)
            self.splice(hers, her_cut, his[his_cut : end_of(his, his_cut)], child[first : first + self.room])
            self.splice(his, his_cut, hers[her_cut : end_of(hers, her_cut)], sibling[first : first + self.room])
            return first + her_cut, first + his_cut
        return -1, -1

    def mutate(self, genomes: Array, streams: Array, i: int) -> None:
        """With chance `mutation`, pick any node of a genome. A constant is nudged; any other subtree is grown anew."""
        for member in range(len(genomes)):
            if uniform(streams, i) < self.mutation:
                first = self.room * below(streams, i, genomes.shape[1] // self.room)
                tree = genomes[member, first : first + self.room]
                at = below(streams, i, end_of(tree, 0))
                if tree[at] < FIRST_FUNCTION:
                    tree[at] = constant_node(round(100 * constant(tree[at]) + NUDGE * normal(streams, i)))
                else:
                    size = self.grow(self.graft, 0, below(streams, i, DEEPEST_GRAFT + 1), streams, i)
                    self.splice(tree, at, self.graft[:size], self.spare)
                    copy(self.spare, tree)

    def nodes(self, genome: Array) -> int:
        total = 0
        for first in range(0, len(genome), self.room):
            total += end_of(genome[first : first + self.room], 0)
        return total

    def diversity(self, genomes: Array) -> float:
        """The share of pairs that differ, each member being paired with the one halfway round the population."""
        different = 0
        for member in range(len(genomes)):
            different += self.differ(genomes[member], genomes[(member + len(genomes) // 2) % len(genomes)])
        return different / len(genomes)

    def differ(self, one: Array, other: Array) -> bool:
        for first in range(0, len(one), self.room):
            for k in range(first, first + end_of(one[first : first + self.room], 0)):
                if one[k] != other[k]:
                    return True
        return False
