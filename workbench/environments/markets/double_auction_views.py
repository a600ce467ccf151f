"""Pictures of a double auction: supply and demand, the book, and how near trade comes to equilibrium."""

from dataclasses import replace

import numpy as np

from workbench.core.compiling import Array
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.order_book import BUY, SELL
from workbench.core.contracts.people import Chair, moving_by_click
from workbench.core.offers import Bounds
from workbench.core.views import Curves, Dots, Level, Line, Point, Polygon, Scene, Shape, View
from workbench.environments.markets.dealing import BLANK
from workbench.environments.markets.schedules import Schedules
from workbench.environments.markets.seat_views import own_limit
from workbench.environments.markets.trading import DEAL, Trading

COLOURS = {BUY: 0, SELL: 1}


def auction_views(schedules: Schedules, kernel: Trading, chair: Chair | None) -> list[View]:
    """Until all is revealed, a person sees neither the schedules nor anything that tells the equilibrium."""
    if chair and not chair.revealed:
        return [_seat_view(schedules, kernel, chair), Curves("Price", {"price": "Price"}, "Mean price", rank=2)]
    low, high = schedules.equilibrium()
    levels = [Level(price, "Equilibrium") for price in sorted({low, high})] if schedules.quantity() else []
    note = ""
    if not schedules.most_surplus():
        note = "No trade can gain" if schedules.quantity() else "No trade is possible: every cost is above every value"
    return [
        _schedules_view(schedules, kernel, note),
        _seat_view(schedules, kernel, chair, rank=1) if chair else _book_view(schedules, kernel, note),
        Curves("Price", {"price": "Price"}, "Mean price", levels=levels, note=note, rank=1),
        Curves("Efficiency", {"efficiency": "Efficiency"}, "Share of the surplus", (0.9, 1), note=note),
        Curves("Distance from equilibrium", {"distance": "Distance"}, "Mean distance", (0, 0.01), note=note),
        Curves("Trades", {"trades": "Trades"}, "Units", levels=[Level(schedules.quantity(), "Equilibrium")], rank=3),
    ]


def _tape(kernel: Trading) -> Array:
    """The period so far, or the whole of the one just over, as prices with NaN for none."""
    tape = kernel.tape[0, : kernel.turn[0] or None]
    return np.where(tape == BLANK, np.nan, tape * kernel.book.tick)


def _staircase(heights: Array) -> Array:
    """Both ends of a tread for each run of equal heights."""
    starts = np.flatnonzero(np.r_[True, heights[1:] != heights[:-1]])
    return np.column_stack([np.repeat(np.r_[starts, len(heights)], 2)[1:-1], np.repeat(heights[starts], 2)])


def _price_range(schedules: Schedules, kernel: Trading) -> Bounds:
    """All values and costs, and any trade beyond them."""
    shown = np.r_[schedules.span(), _tape(kernel)[:, DEAL]]
    low, high = np.nanmin(shown), np.nanmax(shown)
    room = 0.08 * (high - low) or 0.5
    return low - room, high + room


def _schedules_view(schedules: Schedules, kernel: Trading, note: str) -> View:
    demand, supply = map(_staircase, schedules)
    across = 0, max(map(len, schedules))
    ground: list[Shape] = [Line(demand, COLOURS[BUY], 3, "Demand"), Line(supply, COLOURS[SELL], 3, "Supply")]
    if traded := schedules.quantity():
        surplus = np.vstack([_staircase(schedules.values[:traded]), _staircase(schedules.costs[:traded])[::-1]])
        ground.insert(0, Polygon(surplus, "muted", 0.12))

    def draw() -> list[Shape]:
        tape = _tape(kernel)
        deals = tape[np.isfinite(tape[:, DEAL]), DEAL]
        points = np.column_stack([np.arange(len(deals)) + 0.5, deals])
        standing = {side: tape[-1, side] for side in COLOURS if np.isfinite(tape[-1, side])}
        book = [Line([(x, at) for x in across], COLOURS[side], 1.4, dashed=True) for side, at in standing.items()]
        return [*ground, *book, Line(points, "ink", 1, opacity=0.5), Dots(points, "ink", 10, label="Trades, in order")]

    return Scene(
        "Supply and demand",
        draw,
        across,
        schedules.span(),
        ("Units", "Price"),
        square=False,
        extent=lambda: (across, _price_range(schedules, kernel)),
        note=note or "Dashed: the standing bid and ask",
        rank=0,
    )


def _seat_view(schedules: Schedules, kernel: Trading, chair: Chair, rank: int = 0) -> Scene:
    """The book, with the person's own limit on it."""
    book, plain = (
        kernel.book,
        _book_view(schedules, kernel, "Click a price that beats your side's best"),
    )
    name = "Your value" if book.side[chair.seat] == BUY else "Your cost"

    def draw() -> list[Shape]:
        limit = own_limit(book, chair.seat)
        ends = [] if limit is None else [(x, limit) for x in plain.x]
        return [Line(ends, "good", 2, name, dashed=True), *plain.draw()]

    def quote_at(point: Point) -> str:
        return spelled(min(max(round(point[1] / book.tick), 0), book.ceiling) * book.tick)

    return replace(plain, draw=draw, gesture=moving_by_click(quote_at), rank=rank)


def _book_view(schedules: Schedules, kernel: Trading, note: str) -> Scene:
    def draw() -> list[Shape]:
        tape, shapes = _tape(kernel), list[Shape]()
        for side, name in (BUY, "Best bid"), (SELL, "Best ask"):
            treads = _staircase(np.nan_to_num(tape[:, side], nan=BLANK))
            shapes.append(Line(treads[treads[:, 1] != BLANK], COLOURS[side], 3, name, pairs=True))
        turns = np.flatnonzero(np.isfinite(tape[:, DEAL]))
        return [*shapes, Dots(np.column_stack([turns, tape[turns, DEAL]]), "ink", 10, label="Trade")]

    def extent() -> tuple[Bounds, Bounds]:
        """Up to the last quote, in jumps."""
        changes = np.flatnonzero(np.diff(kernel.tape[0, : kernel.turn[0] or None], axis=0).any(axis=1))
        reach = 25 * 2 ** np.ceil(np.log2(max(changes[-1] + 2 if len(changes) else 0, 25) / 25))
        return (0, min(reach, kernel.tape.shape[1])), _price_range(schedules, kernel)

    across = 0, kernel.tape.shape[1]
    axes = "Quote in the period", "Price"
    return Scene("The book", draw, across, schedules.span(), axes, square=False, extent=extent, note=note, rank=1)
