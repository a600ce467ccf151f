"""The kinds of learner and environment.

A model is a declaration: a name, parameters, and two methods. `build` makes the kernel that does the work,
and runs again after every live edit. `views` says what to show, given a kernel of one replicate.

A kernel's `start` sets all its state to the beginning. Its `observe` writes the step's series.
"""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.examples import Data, Examples
from workbench.core.contracts.genomes import Bits, Population, Purpose, Reals
from workbench.core.errors import located, unknown
from workbench.core.offers import Need, Offer
from workbench.core.parameters import Parameter
from workbench.core.seats import Seating
from workbench.core.showing.explaining import Explanation, Traced
from workbench.core.store import Store
from workbench.core.views import View


class Model:
    """A subclass with an `id`, in any file under `learners` or `environments`, joins the catalogue."""

    id: ClassVar[str]
    title: ClassVar[str]
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Defaults that the `preset` parameter chooses among, if the model declares one."""

    def __init__(self, **given: Any) -> None:
        declared = self.parameters()
        checked = {}
        for name, value in given.items():
            if name not in declared:
                raise unknown(f"{self.id} parameter", name, declared)
            with located(name):
                checked[name] = declared[name].check(value)
        defaults = {name: parameter.check(parameter.default) for name, parameter in declared.items()}
        preset = self.presets.get((defaults | checked).get("preset", ""), {})
        self.defaults = defaults | {name: declared[name].check(value) for name, value in preset.items()}
        self.values = self.defaults | checked

    @classmethod
    def parameters(cls) -> dict[str, Parameter[Any]]:
        found = {name: value for base in reversed(cls.__mro__) for name, value in vars(base).items()}
        return {name: value for name, value in found.items() if isinstance(value, Parameter)}

    @classmethod
    def summary(cls) -> str:
        """The first paragraph of the docstring."""
        return " ".join((cls.__doc__ or "").split("\n\n")[0].split())


class Environment(Model):
    """What is learned."""

    open_field: ClassVar[bool] = False
    """Whether any number of learners can take part, each with one seat."""


class Learner(Model):
    """What learns."""

    needs: ClassVar[tuple[Need, ...]] = ()
    """What it needs of a seat, in a world."""
    heavy: ClassVar[bool] = False
    """Whether a turn takes it a microsecond or more. It is then compiled once for all worlds, and called by address."""
    advice: ClassVar[str] = "Try less extreme settings."
    """What to try when a run diverges."""

    def stand_in(self, environment: Environment) -> "Learner":
        """The learner that does the work in an environment: itself, or an adapter of another kind around it."""
        return self

    def explain(self, kernel: Kernel, setting: Any, traced: Traced) -> Explanation:
        """The rule, under the options in force, with whatever the traces hold of its last update.

        `setting` is what `views` takes. Read only fixed values from the kernel, whose state may have moved on.
        """
        yield from ()


class World(Environment):
    """An environment with seats.

    In each turn the players `act`, the kernel's `step` pays them and moves on, the players `learn`, and the
    kernel's `settle` restarts the worlds whose episode is over. Every seat starts out `moving` and `paid`.
    """

    step_name: ClassVar[str] = "Round"
    symmetric: ClassVar[bool] = False
    """Whether the seats are alike for any values of the parameters."""
    rematches: ClassVar[bool] = False
    """Whether each seat can be a population, whose members are drawn into new games every round."""

    def offers(self) -> Sequence[Offer]:
        """One for each seat."""
        raise NotImplementedError

    def turns(self) -> int:
        """Turns in a step. After the last, `reward` holds the payoff for the step."""
        return 1

    def equilibria(self) -> Sequence[Sequence[Array]]:
        """Any known Nash equilibria: in each, every seat's chance of each action."""
        return ()

    def people(self) -> Sequence[float]:
        """How often people in each role chose its first action, where that is known."""
        return ()

    def build(self, store: Store, seating: Seating, needs: set[Need]) -> Kernel:
        """`needs` are those of all the players, so that the world can skip what nobody reads."""
        raise NotImplementedError

    def views(self, kernel: Kernel, seating: Seating) -> list[View]:
        return []


class Player(Learner):
    """A learner that holds a group of seats. Its kernel has `act` and `learn`."""

    tells_chances: ClassVar[bool] = False
    """Whether its kernel has `tell_chances(i, weights)`, so that it can be fitted to people by likelihood.

    Called after `act`, that fills in place i's chance of each action in the choice just made, up to a factor.
    `learn` must then take the action from the seats, where it finds a person's in place of its own.
    """

    def build(self, store: Store, group: Seating) -> Kernel:
        raise NotImplementedError

    def views(self, kernel: Kernel, group: Seating) -> list[View]:
        return []


class Landscape(Environment):
    """A function of a genome. Its kernel has `score(genome)`."""

    def genome(self) -> Bits | Reals:
        """What it takes."""
        raise NotImplementedError

    def peak(self) -> float:
        """The highest fitness."""
        raise NotImplementedError

    def build(self) -> Kernel:
        raise NotImplementedError

    def views(self, kernel: Kernel, population: Population) -> list[View]:
        return []


class Evolver(Learner):
    """A learner that proposes genomes and receives their fitness.

    Its kernel has `population`, `parts`, `breed(part)`, and `champion`: replicate × gene, the fittest genome of the
    last whole generation. A landscape scores a genome itself. A world needs a `policy`, and a data set a `predictor`,
    and the kernel's `crown(replicate)`, which chooses the champion as soon as the fitness is known.
    """

    breeds: ClassVar[tuple[type, ...]]
    """The kinds of `Purpose` that it can serve."""

    def build(self, store: Store, purpose: Purpose) -> Kernel:
        raise NotImplementedError

    def views(self, kernel: Kernel, purpose: Purpose) -> list[View]:
        return []

    def policy(self, store: Store, group: Seating, population: Population, members: Array) -> Kernel:
        """A player's kernel in which seat k plays the genome `members[k]`, read afresh by each `start`."""
        raise NotImplementedError

    def meets_itself(self) -> bool:
        """Whether a member also plays its own twin, when a population plays a round robin."""
        raise NotImplementedError

    def trial_length(self, offer: Offer) -> int:
        """The most steps for which a policy plays before it is scored."""
        raise NotImplementedError

    def trial_count(self) -> int:
        """How many trials each member has, in a world of one seat."""
        raise NotImplementedError

    def shown_rank(self) -> int:
        """Whose moves the views show: 1 for the fittest member, 2 for the next."""
        raise NotImplementedError

    def effort(self, population: Population) -> int:
        """Roughly the most arithmetic that one genome takes for one action or answer. It sizes the parts of a step."""
        return 1

    def predictor(self, store: Store, data: Data, rows: int) -> Kernel:
        """A kernel whose `answer(genome, inputs, answers)` fills row × output, for up to `rows` rows.

        Its `absolute` says whether a miss counts by its size, or else by its square.
        """
        raise NotImplementedError


class DataSet(Environment):
    """Examples to learn from."""

    def data(self) -> Data:
        raise NotImplementedError


class Predictor(Learner):
    """A learner that studies examples.

    Its kernel has `train(replicate, rows)` and `predict(replicate, rows)`, which both fill
    `Examples.answers`, and `review(replicate)`, which ends an epoch.
    """

    def batch_rows(self) -> int:
        raise NotImplementedError

    def build(self, store: Store, data: Data, examples: Examples) -> Kernel:
        raise NotImplementedError

    def outputs(self, kernel: Kernel, inputs: Array) -> Array:
        """The first replicate's answers to any inputs, for views."""
        raise NotImplementedError

    def views(self, kernel: Kernel, data: Data) -> list[View]:
        return []
