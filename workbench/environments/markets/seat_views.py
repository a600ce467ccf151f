"""What a person sees from a seat in an auction: their own terms, and what is called out to all."""

import numpy as np

from workbench.core.compiling import Array, Kernel
from workbench.core.contracts.moves import spelled
from workbench.core.contracts.order_book import BUY, SELL, OrderBook
from workbench.core.contracts.people import Briefing, Chair, moving_by_click
from workbench.core.offers import Bounds
from workbench.core.views import Dots, Line, Point, Scene, Shape
from workbench.environments.markets.dealing import price_of, surplus_of


def own_limit(book: OrderBook, seat: int) -> float | None:
    """The value or cost of a trader's next unit, if it has one."""
    if not book.has_units(seat, 0):
        return None
    return float(price_of(book, book.side[seat], book.limit(seat, 0)) * book.tick)  # type: ignore[arg-type]


def trader_briefing(kernel: Kernel, chair: Chair) -> Briefing:
    book, seat = kernel.book, chair.seat
    side, limit = book.side[seat], own_limit(book, seat)
    standing = {
        each: price_of(book, each, book.standing[0, each]) * book.tick
        for each in (BUY, SELL)
        if book.standing[0, each] <= book.ceiling
    }
    unit = f"unit {min(book.traded[seat, 0] + 1, book.units[seat])} of {book.units[seat]}"
    facts = {f"Your {'value' if side == BUY else 'cost'}, {unit}": "all traded" if limit is None else f"{limit:.6g}"}
    for each, name in (BUY, "Best bid"), (SELL, "Best ask"):
        yours = " (yours)" * bool(book.holder[0, each] == seat)
        facts[name] = f"{standing[each]:.6g}{yours}" if each in standing else "none"
    facts["Gain this period"] = f"{round(surplus_of(book, kernel.cash, seat, 0), 9) + 0:.6g}"
    other = standing.get(1 - side)
    ready = {} if other is None else {f"{'Buy' if side == BUY else 'Sell'} at {other:.6g}": spelled(other)}
    if limit is None or side not in standing:
        return Briefing(facts, ready, chair.offer.values[0 if side == BUY else -1])
    better = min(standing[BUY] + book.tick, limit) if side == BUY else max(standing[SELL] - book.tick, limit)
    return Briefing(facts, ready, better)


def tender_briefing(kernel: Kernel, chair: Chair) -> Briefing:
    cost, facts = kernel.cost(chair.seat, 0), {}
    if chair.diary.payments[0]:
        facts["Your last bid"] = (
            f"{kernel.bid(chair.seat, 0):.3f}, {'won' if kernel.seats.state[chair.seat, 0] else 'lost'}"
        )
    return Briefing({"Your cost": f"{cost:.3f}"} | facts)


def own_bids_view(kernel: Kernel, chair: Chair) -> Scene:
    """A seller's latest bids, against the highest that won."""
    diary, room = chair.diary, chair.diary.reward.shape[1]

    def ladder() -> Array:
        return np.asarray(kernel.cost(chair.seat, 0) * kernel.factors)

    def extent() -> tuple[Bounds, Bounds]:
        bids, last = ladder(), max(int(diary.payments[0]) + 1, 10)
        spare = 0.06 * (bids[-1] - bids[0])
        return (max(last - room, 0), last + 0.5), (bids[0] - spare, bids[-1] + spare)

    def draw() -> list[Shape]:
        bids, (rounds, k), across = ladder(), diary._latest(), extent()[0]
        won, paid = diary.observation[0, k, 0] > 0, np.column_stack([rounds, diary.observation[0, k, 1] * bids[0]])
        own = np.column_stack([rounds, bids[diary.action[0, k]]])
        return [
            Line([(x, bid) for bid in bids[1:] for x in across], "faint", 1, pairs=True),
            Line([(x, bids[0]) for x in across], "muted", 1.4, "Your cost", dashed=True),
            Line(paid, 2, 2, "Highest winning bid"),
            Dots(paid, 2, 6),
            Dots(own[~won], 1, 13, "ring", "Lost"),
            Dots(own[won], 0, 14, label="Won"),
        ]

    def bid_at(point: Point) -> str:
        return spelled(int(np.abs(ladder() - point[1]).argmin()))

    gesture, note = moving_by_click(bid_at), "Click a price to bid it"
    return Scene(
        "Your bids", draw, *extent(), ("Round", "Bid"), False, extent=extent, note=note, rank=0, gesture=gesture
    )
