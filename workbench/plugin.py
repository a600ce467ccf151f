"""All that a plug-in usually needs to import. `docs/plugins.md` shows how it is used."""

# ruff: noqa: F401
from workbench.core.catalogue import register, reload
from workbench.core.compiling import Array, compiled
from workbench.core.contracts.genomes import Bits, Reals
from workbench.core.errors import InputError
from workbench.core.models import DataSet, Evolver, Landscape, Player, Predictor, World
from workbench.core.numerics.chance import below, best, normal, pick, shuffle, uniform
from workbench.core.numerics.vectors import copy, fill
from workbench.core.offers import CHOICE, FORGONE, ORDERED, PAYOFF_BOUNDS, PAYOFF_TABLE, STATES, Need, Offer
from workbench.core.parameters import Choice, Flag, Integer, Number, Numbers
from workbench.core.seats import ENDED, GOING_ON, TIMED_OUT, Seating, Seats, mean_over_seats
from workbench.core.showing.watching import watch, watched_curves
from workbench.core.store import Store
from workbench.core.views import Bars, Curves, Dots, Image, Label, Level, Line, Listing, Polygon, Scene
