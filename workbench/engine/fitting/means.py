"""People's mean play by block: from a table, or as a world knows it."""

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError
from workbench.engine.fitting.people import MOST_BLOCKS, MOST_ROUNDS, Game, MeanPlay, People
from workbench.engine.fitting.sheet import ChoiceSheet, numbered, repeated

ROUNDING = 0.02
"""How far shares may be from adding up to 1."""


def known_means(games: list[Game]) -> People:
    """One block of all the experiment's steps."""
    plays = []
    for number, game in enumerate(games):
        if not game.world.people():
            raise InputError("there are no people to fit to; give a table of their choices")
        edges = np.array([0, _steps(game, 1)])
        for role, share in enumerate(game.world.people()):
            shares = np.full((1, 1, len(game.offers[role].actions)), np.nan)
            shares[..., 0] = share
            plays.append(MeanPlay(number, role, edges, _completed(shares), np.array([[number]])))
    return People(games, plays, "games")


def read_means(sheet: ChoiceSheet) -> People:
    names, rows, role, action, share = _shares(sheet)
    games, groups = sheet.game_numbers(), sheet.labels("group")
    timing = next((name for name in ("round", "block") if name in sheet.columns), "")
    times = sheet.whole_numbers(timing) if timing else np.zeros(sheet.size, np.int64)
    if twice := repeated(games[rows], groups[rows], times[rows], role, action):
        earlier = sheet.reading.rows[rows[twice[1]]]
        sheet.refuse(names[twice[0]], rows[twice[0]], f"is for the same game, block and action as row {earlier}")
    several = len(set(games[rows].tolist())) > 1
    unit_name = "groups" if len(set(groups.tolist())) > 1 else "games" if several else "blocks"
    units = numbered({"groups": groups, "games": games, "blocks": times}[unit_name][rows])
    plays = []
    for number in np.unique(games[rows]).tolist():
        game, ends = sheet.games[number], np.unique(times[games == number])
        edges = _edges(sheet, game, timing, ends, np.where(games == number, times, ends[0]))
        for r in np.unique(role[games[rows] == number]).tolist():
            own = np.flatnonzero((games[rows] == number) & (role == r))
            place = numbered(groups[rows[own]]), np.searchsorted(ends, times[rows[own]])
            shares = np.full((place[0].max() + 1, len(ends), len(game.offers[r].actions)), np.nan)
            shares[(*place, action[own])] = share[own]
            total, whole = np.nansum(shares, axis=2)[place], ~np.isnan(shares[place]).any(axis=1)
            for k in own[(total > 1 + ROUNDING) | (whole & (total < 1 - ROUNDING))][-1:]:
                sheet.refuse(names[k], rows[k], "and the shares of the role's other actions do not add up to 1")
            unit = np.zeros(shares.shape[:2], np.int64)
            unit[place] = units[own]
            plays.append(MeanPlay(number, r, edges, _completed(shares), unit))
    if unit_name == "blocks":
        sheet.notes.append("Blocks count as independent, which flatters the intervals and the held-out figures.")
    return People(sheet.games, plays, unit_name)


def _shares(sheet: ChoiceSheet) -> tuple[Array, Array, Array, Array, Array]:
    """For each share that the table gives: its column, row, role, action and value."""
    sheet.need("share", *(name for name in sheet.columns if name.startswith("share.")))
    found = []
    for name in ["share"] if "share" in sheet.columns else [name for name in sheet.columns if "share." in name]:
        share = sheet.numbers(name, gaps=True)
        sheet.refuse_any(name, (share < 0) | (share > 1), "is not a share from 0 to 1; write a percentage as 25%")
        if name == "share":
            role, action = sheet.roles(), np.zeros(sheet.size, np.int64)
            for r in np.unique(role).tolist() if "action" in sheet.columns else []:
                sheet.choose_codes(f"action.{r}", sheet.offers[r].actions, [("action", role == r)])
                action += sheet.decode("action", f"action.{r}", role == r)
        else:
            role, action = (np.full(sheet.size, int(part)) for part in name.split(".")[1:])
        rows = np.flatnonzero(~np.isnan(share))
        found.append((np.full(len(rows), name, object), rows, role[rows], action[rows], share[rows]))
    names, rows, role, action, share = map(np.concatenate, zip(*found, strict=True))
    if not len(rows):
        raise InputError("holds no shares")
    return names, rows, role, action, share


def _edges(sheet: ChoiceSheet, game: Game, timing: str, ends: Array, times: Array) -> Array:
    """A `round` is a block's last. Numbered blocks share out the experiment's steps."""
    if len(ends) > MOST_BLOCKS:
        raise InputError(f"is too large: a game may have {MOST_BLOCKS} blocks, and this has {len(ends):,}")
    if timing == "round":
        sheet.refuse_any(timing, (times < 1) | (times > MOST_ROUNDS), f"is not a round from 1 to {MOST_ROUNDS:,}")
        return np.array([0, *ends])
    due = min(ends[0], 1) + np.arange(len(ends))
    for k in np.flatnonzero(ends != due)[:1]:
        sheet.refuse_any(timing, times == ends[k], f"comes after a gap: block {due[k]} is missing")
    steps = _steps(game, len(ends))
    note = f"The experiment's {steps:,} steps are taken to be the rounds that people played, in equal blocks."
    sheet.notes += [note] * (note not in sheet.notes)
    return np.linspace(0, steps, len(ends) + 1).round().astype(int)


def _steps(game: Game, blocks: int) -> int:
    if not blocks <= game.experiment.steps <= MOST_ROUNDS:
        raise InputError(f"steps: must be the number of rounds that people played, from {blocks} to {MOST_ROUNDS:,}")
    return game.experiment.steps


def _completed(shares: Array) -> Array:
    """Where all shares but one are known, so is that one."""
    last = np.isnan(shares) & (np.isnan(shares).sum(axis=2, keepdims=True) == 1) & (shares.shape[2] > 1)
    return np.where(last, np.maximum(1 - np.nansum(shares, axis=2, keepdims=True), 0), shares)
