"""People's choices round by round, checked against their game."""

import itertools
from dataclasses import dataclass, replace

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.core.offers import Offer
from workbench.engine.fitting.headers import BY_PAIR
from workbench.engine.fitting.people import MOST_ROUNDS, People, Subjects, block_means
from workbench.engine.fitting.sheet import ChoiceSheet, numbered, repeated

MOST_CHOICES = 2_000_000
ROUNDING = 1e-3
"""How far a payoff may be from the game's, as a share of the range of its payoffs."""


@dataclass(frozen=True)
class Role:
    """Where the table holds the choices of one role."""

    number: int
    rows: Array
    action: str
    partners: dict[int, str]
    """The column of each other role's action. Empty unless all are there."""
    payoff: str


def read_trials(sheet: ChoiceSheet) -> People:
    roles = _roles(sheet)
    games, rounds = sheet.game_numbers(), sheet.whole_numbers("round")
    _settle_codes(sheet, roles, games)
    who, groups = _identities(sheet, roles, games, rounds)
    subjects: list[Subjects] = []
    members: list[Array] = []
    for role in roles:
        action, others = _moves(sheet, role)
        payoff = sheet.numbers(role.payoff) if role.payoff else None
        _check_payoffs(sheet, role, games)
        for game in np.unique(games[role.rows]).tolist():
            rows, offer = np.flatnonzero(role.rows & (games == game)), sheet.games[game].offers[role.number]
            place = _places(sheet, rows, who[rows], rounds[rows] - rounds[games == game].min())
            if others is None and payoff is not None:
                known = _others_from_payoffs(offer, action[rows], payoff[rows])
            else:
                known = None if others is None else others[rows]
            subjects.append(
                Subjects(
                    game,
                    role.number,
                    played=_grid(place, np.ones(len(rows), bool)),
                    action=_grid(place, action[rows].astype(np.uint32)),
                    others=None if known is None else _grid(place, known.astype(np.uint32)),
                    payoff=None if payoff is None else _grid(place, payoff[rows]),
                    unit=np.zeros(0),
                )
            )
            members.append(_grid(place, rows)[0])
    if (first := rounds.min()) > 1:
        sheet.notes.append(f"The table begins at round {first}, which is taken to be the first that anyone played.")
    units, name = _units(sheet, subjects, members, groups, who)
    subjects = [replace(each, unit=unit) for each, unit in zip(subjects, units, strict=True)]
    longest = {each.game: max(len(other.played) for other in subjects if other.game == each.game) for each in subjects}
    plays = [block_means(each, longest[each.game], len(sheet.offers[each.role].actions)) for each in subjects]
    return People(sheet.games, plays, name, subjects)


def _roles(sheet: ChoiceSheet) -> list[Role]:
    columns, count, roles = sheet.columns, len(sheet.offers), []
    if sheet.layout == BY_PAIR:
        acting = {r: f"action.{r}" for r in range(count) if f"action.{r}" in columns}
        sheet.need(*(f"action.{r}" for r in range(count)))
        for r, name in acting.items():
            partners = {other: column for other, column in acting.items() if other != r and len(acting) == count}
            roles.append(Role(r, np.ones(sheet.size, bool), name, partners, f"payoff.{r}" * (f"payoff.{r}" in columns)))
    else:
        sheet.need("action")
        numbers = sheet.roles()
        for r in np.unique(numbers).tolist():
            partners = {1 - r: "partner_action"} if count == 2 and "partner_action" in columns else {}
            roles.append(Role(r, numbers == r, "action", partners, "payoff" * ("payoff" in columns)))
    sheet.need("round")
    roles = [role if sheet.offers[role.number].table is not None else replace(role, partners={}) for role in roles]
    for role in roles:
        if not role.partners and sheet.plan.method != "distance":
            tabled = count == 2 and sheet.offers[role.number].table is not None
            wide = sheet.layout == BY_PAIR
            partner = [f"action.{1 - role.number}" if wide else "partner_action"] * tabled
            sheet.need(*partner, f"payoff.{role.number}" if wide else "payoff")
    return roles


def _settle_codes(sheet: ChoiceSheet, roles: list[Role], games: Array) -> None:
    """Where two codes could be either way round, the payoffs decide."""
    doubtful = []
    for r, offer in enumerate(sheet.offers):
        places = [(role.action, role.rows) for role in roles if role.number == r]
        places += [(role.partners[r], role.rows) for role in roles if r in role.partners]
        if places and sheet.choose_codes(f"action.{r}", offer.actions, places):
            doubtful.append(f"action.{r}")
    guess = dict(sheet.codes)

    def disagreements(orders: tuple[int, ...]) -> int:
        sheet.codes |= {key: guess[key][::order] for key, order in zip(doubtful, orders, strict=True)}
        return sum(int(_disagreeing(sheet, role, games).sum()) for role in roles)

    if doubtful and any(role.payoff for role in roles):
        disagreements(min(itertools.product((1, -1), repeat=len(doubtful)), key=disagreements))
        if sheet.codes != guess:
            sheet.notes.append("The payoffs show which code is which action.")


def _moves(sheet: ChoiceSheet, role: Role) -> tuple[Array, Array | None]:
    """For each row, the role's own action and, if known, the others' as `Seats.others` numbers it."""
    action = sheet.decode(role.action, f"action.{role.number}", role.rows)
    if not role.partners:
        return action, None
    each = [sheet.decode(column, f"action.{r}", role.rows) for r, column in role.partners.items()]
    return action, np.ravel_multi_index(each, [len(sheet.offers[r].actions) for r in role.partners])


def _matching(offer: Offer, due: Array, payoff: Array) -> Array:
    return np.abs(due - payoff) <= ROUNDING * np.ptp(offer.payoff_table()) + 1e-9


def _disagreeing(sheet: ChoiceSheet, role: Role, games: Array) -> Array:
    """For each row, whether its payoff is one that the game could not have paid."""
    wrong = np.zeros(sheet.size, bool)
    if role.payoff:
        (action, others), payoff = _moves(sheet, role), sheet.numbers(role.payoff)
        for number, game in enumerate(sheet.games):
            rows, offer = role.rows & (games == number), game.offers[role.number]
            if offer.table is not None:
                due = offer.table[action[rows]] if others is None else offer.table[action[rows], others[rows], None]
                wrong[rows] = ~_matching(offer, due, payoff[rows, None]).any(axis=1)
            elif offer.payoffs:
                wrong[rows] = (payoff[rows] < offer.payoffs[0]) | (payoff[rows] > offer.payoffs[1])
    return wrong


def _check_payoffs(sheet: ChoiceSheet, role: Role, games: Array) -> None:
    if not (wrong := _disagreeing(sheet, role, games)).any():
        return
    row, (action, others) = int(wrong.argmax()), _moves(sheet, role)
    offer = sheet.games[games[row]].offers[role.number]
    if offer.table is None:
        due = "from {:g} to {:g}".format(*offer.bounds())
    elif others is None:
        due = f"{' or '.join(f'{each:g}' for each in offer.table[action[row], :10])} for {offer.actions[action[row]]}"
    else:
        cell = f"{offer.actions[action[row]]} against {offer.others[others[row]]}"
        due = f"{offer.table[action[row], others[row]]:g} for {cell}"
    more = f" So do {wrong.sum() - 1:,} more rows: check the game and the actions' codes." * int(wrong.sum() > 1)
    sheet.refuse(role.payoff, row, f"disagrees with the game, whose payoff to {offer.role} is {due}.{more}")


def _others_from_payoffs(offer: Offer, action: Array, payoff: Array) -> Array | None:
    """What the others did, if every payoff tells."""
    if offer.table is None:
        return None
    possible = _matching(offer, offer.table[action], payoff[:, None])
    return possible.argmax(axis=1) if (possible.sum(axis=1) == 1).all() else None


def _identities(sheet: ChoiceSheet, roles: list[Role], games: Array, rounds: Array) -> tuple[Array, Array]:
    """Each row's subject and group. Subjects may be numbered within their group, or over the whole table."""
    who, groups = sheet.labels("subject"), sheet.labels("group")
    role = sum(k * each.rows for k, each in enumerate(roles)) + np.zeros(sheet.size, np.int64)
    if "subject" not in sheet.columns or repeated(games, role, who, rounds):
        who = numbered(groups, who)
    if twice := repeated(games, role, who, rounds):
        hint = "" if sheet.columns.keys() & {"subject", "group"} else "; say which column tells the subjects apart"
        sheet.refuse("round", twice[0], f"repeats this subject's round of row {sheet.reading.rows[twice[1]]}{hint}")
    return who, groups


def _places(sheet: ChoiceSheet, rows: Array, who: Array, rounds: Array) -> tuple[Array, Array]:
    """Each row's round and subject, from 0. A subject may stop early, but may miss no round before that."""
    subject = numbered(who)
    order = np.lexsort((rounds, subject))
    due = np.arange(len(rows)) - np.searchsorted(subject[order], subject[order])
    if (late := rounds[order] != due).any():
        first = int(late.argmax())
        row, skipped = int(rows[order[first]]), int(rounds[order[first]] - due[first])
        missing = int(sheet.numbers("round")[row]) - skipped
        sheet.refuse("round", row, f"comes after a gap: this subject's round {missing} is missing")
    if rounds.max() >= MOST_ROUNDS or (rounds.max() + 1) * (subject.max() + 1) > MOST_CHOICES:
        raise InputError(f"is too large: a role may have {MOST_ROUNDS:,} rounds and {MOST_CHOICES:,} rounds × subjects")
    return rounds, subject


def _grid(place: tuple[Array, Array], values: Array) -> Array:
    grid = np.zeros((place[0].max() + 1, place[1].max() + 1), values.dtype)
    grid[place] = values
    return grid


def _units(
    sheet: ChoiceSheet, subjects: list[Subjects], members: list[Array], groups: Array, who: Array
) -> tuple[list[Array], str]:
    """People who met are in one unit. `members` gives a row of the table for each subject."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    if "group" in sheet.columns:
        links = np.stack([who, sheet.size + groups])
    else:
        links = np.array([(who[a], who[b]) for a, b in _mirrored(subjects, members)], np.int64).reshape(-1, 2).T
    graph = coo_array((np.ones(links.shape[1]), tuple(links)), shape=(2 * sheet.size,) * 2)
    units = numbered(connected_components(graph, directed=False)[1][who[np.concatenate(members)]])
    sizes = set(np.bincount(units).tolist())
    if sizes == {1} and len(sheet.offers) > 1 and len({each.role for each in subjects}) > 1:
        sheet.notes.append("Subjects count as independent. If they were rematched in groups, map a column to group.")
    name = "subjects" if sizes == {1} else "pairs" if sizes == {2} else "groups"
    return np.split(units, np.cumsum([len(each) for each in members])[:-1]), name


def _mirrored(subjects: list[Subjects], members: list[Array]) -> list[tuple[int, int]]:
    """A row of each of two subjects who must have been partners, as each did just what the other saw."""
    waiting: dict[tuple[int, int, bytes, bytes], list[int]] = {}
    pairs = []
    for group, rows in zip(subjects, members, strict=True):
        if group.others is None or group.role > 1:
            continue
        for k, row in enumerate(rows.tolist()):
            own, seen = (each[group.played[:, k], k].tobytes() for each in (group.action, group.others))
            if partners := waiting.get((group.game, 1 - group.role, seen, own)):
                pairs.append((partners.pop(), row))
            else:
                waiting.setdefault((group.game, group.role, own, seen), []).append(row)
    return pairs
