"""Two parent trees and their children, as genetic programming explains them."""

from collections.abc import Sequence
from os.path import commonprefix

from workbench.core.compiling import Array
from workbench.core.showing.explaining import Equation, Explanation, Family, Genome, Sentence
from workbench.core.showing.traces import Notes
from workbench.learners.evolution.formulas import symbol
from workbench.learners.evolution.pedigree import MUTATED, tell_parents
from workbench.learners.evolution.tree_views import lay_out
from workbench.learners.evolution.trees import end_of


def _nodes(tree: Array) -> list[int]:
    return tree[: end_of(tree, 0)].tolist()


def _mutated(origins: list[int], old: list[int], new: list[int]) -> list[int]:
    """All between what two trees share at their start and at their end has mutated."""
    head = len(commonprefix([old, new]))
    tail = len(commonprefix([old[head:][::-1], new[head:][::-1]]))
    return origins[:head] + [MUTATED] * (len(new) - head - tail) + origins[len(old) - tail :]


def explain_trees(notes: Notes, room: int, inputs: Sequence[str], born: int) -> Explanation:
    if notes:
        crossed = notes.first >= 0
        start = notes.first // room * room if crossed else 0
        cuts = [notes.first - start, notes.stop - start]
        trees = {name: row[start : start + room] for name, row in notes.items() if name[-1] in "01"}

        def drawn(name: str, tree: Array, origins: list[int], cut: list[int]) -> Genome:
            nodes, places, links = lay_out(tree[None])
            genes = [symbol(node, inputs).replace("·", "×") for node in nodes]
            return Genome(name, genes, origins, cut, places.tolist(), links.tolist())

        parents = trees["parent0"], trees["parent1"]
        members = [
            drawn(f"Parent {k + 1}", parents[k], [k] * len(_nodes(parents[k])), [cuts[k]] * crossed) for k in range(2)
        ]
        for k in range(min(born, 2)):
            mixed, child = _nodes(trees[f"crossed{k}"]), trees[f"child{k}"]
            origins = [k] * len(mixed)
            graft = _nodes(parents[1 - k][cuts[1 - k] :]) if crossed else []
            if _nodes(trees[f"crossed{k}"][max(cuts[k], 0) :]) == graft:  # Else the child would have been too large.
                origins[cuts[k] : cuts[k] + len(graft)] = [1 - k] * len(graft)
            members.append(drawn(f"Child {k + 1}", child, _mutated(origins, mixed, _nodes(child)), []))
        how = "They swapped the branches below the rings." if crossed else "They were not crossed."
        yield Sentence(f"{tell_parents(notes)} {how}")
        yield Family(members)
    caption = "Parents may swap a random branch each. A child that would be too large stays like its parent."
    yield Equation(caption, r"P(\text{swap}) = `crossover_rate:\chi`")
    yield Equation("A child may then have a branch grown anew, or a constant nudged.", r"P(\text{mutate}) = `mutation`")
