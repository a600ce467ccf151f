"""How the two learners with if-then rules explain an update."""

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.genomes import unpack
from workbench.core.contracts.stocks import SIGNS, Investing
from workbench.core.showing.explaining import Equation, Explanation, Family, Genome, Sentence, Table, Traced, short
from workbench.learners.equations import counted
from workbench.learners.evolution.pedigree import MOST_BITS, MUTATED
from workbench.learners.markets.demand import explain_demand


def _condition(tested: Array, wanted: Array) -> list[str]:
    """A rule's test of each bit: 0, 1, or # for either."""
    return np.where(tested, np.where(wanted, "1", "0"), "#")[:MOST_BITS].tolist()


def _child(name: str, child: list[str], parents: list[list[str]], own: int = 0) -> Genome:
    """A gene that neither parent has must have mutated."""
    genes = zip(child, parents[own], parents[own - 1], strict=True)
    return Genome(
        name, child, [own if gene == first else 1 - own if gene == other else MUTATED for gene, first, other in genes]
    )


def _parents(parents: list[list[str]], cuts: tuple[int, ...] = ()) -> list[Genome]:
    return [Genome(f"Parent {k + 1}", genes, [k] * len(genes), cuts) for k, genes in enumerate(parents)]


def explain_classifiers(traced: Traced, length: int, actions: tuple[str, ...], tolerance: float) -> Explanation:
    rule = traced["before"].also(**traced["after"])
    if rule:
        string = unpack(rule.string, length)
        tests = _condition(unpack(rule.tested, length), string)
        yield Sentence(
            f"The answer {actions[rule.action]} paid {short(rule.payoff)}. "
            f"It was given by {counted(rule.size, 'matching rule')}, of which this is the first."
        )
        bits = _condition(np.ones(length), string)
        yield Family([Genome("Example", bits, [-1] * len(bits)), Genome("Rule", tests, [-1] * len(tests))])
    caption = "A young rule, updated n times, takes plain means."
    yield Equation(caption, r"`rate:\eta` = \max(`learning_rate`, 1 / `experience:n`)", rule)
    caption = "Its prediction moves towards the payoff,"
    yield Equation(
        caption, r"`prediction:p` \gets `old_prediction:p` + `rate:\eta` * (`payoff:R` - `old_prediction`)", rule
    )
    yield Equation(
        "and its error towards the miss.",
        r"`error:\varepsilon` \gets `old_error:\varepsilon` + `rate:\eta` * "
        r"(|`payoff:R` - `prediction:p`| - `old_error`)",
        rule,
    )
    accurate = rule and rule.error < tolerance
    yield Equation(
        f"Its accuracy is 1 within the tolerance{', as here' * bool(accurate)}, and beyond that falls steeply.",
        r"`accuracy:\kappa` = `accuracy_fall` * (`error:\varepsilon` / `tolerance`)^{-`accuracy_power`}",
        {} if accurate else rule,
    )
    yield Equation(
        "Its fitness moves towards its share of the accuracy in the set, counting its c copies.",
        r"`fitness:F` \gets `old_fitness:F` + `learning_rate` * "
        r"(\frac{`copies:c` * `accuracy:\kappa`}{`total:\sum c \kappa`} - `old_fitness`)",
        rule,
    )
    yield Equation(
        "A set breeds when its rules have waited long enough.",
        r"\text{mean wait} \gt `ga_interval`",
    )
    yield Equation("Two parents are cut in two places, and swap the middle.", r"P(\text{cross}) = `crossover_rate`")
    yield Equation("A child may test other bits, or give another answer.", r"P(\text{change}) \le `mutation`")
    if pair := traced["pair"]:
        string = unpack(traced["bred"].string, length)
        parents = [_condition(unpack(pair[f"parent{k}"], length), string) for k in range(2)]
        cuts = tuple(cut for cut in (pair.first, pair.stop) if cut < length)
        children = []
        for k in range(2):
            crossed, child = (unpack(pair[f"{stage}{k}"], length) for stage in ("crossed", "child"))
            swapped = (pair.first <= np.arange(length)) & (np.arange(length) < pair.stop)
            origins = np.where(crossed != child, MUTATED, swapped ^ k)[:MOST_BITS].tolist()
            children.append(Genome(f"Child {k + 1}", _condition(child, string), origins, cuts))
        yield Sentence(f"The last breeding was in trial {traced['bred'].trial:,}.")
        yield Family([*_parents(parents, cuts), *children])


def explain_forecasts(traced: Traced, investing: Investing, largest: float, least: float) -> Explanation:
    """`largest` and `least` are the limits of a squared error and of a variance."""

    def signs(cares: float, wants: float) -> list[str]:
        return _condition(*(int(mask) >> np.arange(SIGNS) & 1 for mask in (cares, wants)))

    if acted := traced["acted"]:
        condition = "".join(signs(acted.cares, acted.wants))
        yield Sentence(f"Of the rules that matched, the most accurate was rule {acted.rule}, {condition}.")
    yield explain_demand(traced["demand"], investing)
    score = traced["score"]
    whose = f" These are the numbers of rule {score.rule}." if score else ""
    yield Equation(
        f"Each rule that matched a period ago is scored on its forecast of P, the price plus dividend.{whose}",
        r"`error:e` = `payout:P_t` - (`a` * `last:P_{t-1}` + `b`)",
        score,
    )
    square = rf"\min(`error:e`^2, {largest:g})" if score and score.error**2 > largest else "`error:e`^2"
    moved = rf"`old:\sigma^2` + \frac{{{square} - `old`}}{{`memory`}}"
    moved = rf"\max({moved}, {least})" if score and score.new < 1.001 * least else moved
    yield Equation("Its variance moves towards the squared error.", rf"`new:\sigma^2` \gets {moved}", score)
    yield Equation(
        "Now and then the weakest rules give way to children of the strong. A rule with n signs has this strength.",
        r"s = -(\sigma^2 + `sign_cost:c` * n)",
    )
    if bred := traced["bred"]:
        rules = [bred.mother, bred.father][: 1 + bred.crossed]
        parents = [signs(*rule[:2]) for rule in rules]
        yield Sentence(f"In its last breeding, the first new rule was a {'cross' if bred.crossed else 'mutant'}.")
        members = [*_parents(parents), _child("Child", signs(*bred.child[:2]), parents)]
        yield Family(members)
        yield Table(
            ["Rule", "a", "b"],
            [[member.name, *rule[2:]] for member, rule in zip(members, [*rules, bred.child], strict=True)],
        )
