"""Which column of a table of choices holds what: as the user says, or else as its headers suggest."""

import re
from collections.abc import Mapping, Sequence

from workbench.core.errors import InputError, located, quoted, unknown
from workbench.core.offers import Offer
from workbench.core.tables.cells import plain

_ACTIONS = ("action", "choice", "move", "decision", "arm", "strategy")
_PAYOFFS = ("payoff", "reward", "earnings", "profit", "points", "pay", "outcome")
SPELLINGS = {
    "subject": ("subject", "participant", "subj", "person", "player", ""),
    "group": ("group", "pair", "dyad", "session", "match"),
    "game": ("game", "variant", "treatment"),
    "role": ("role",),
    "round": ("round", "trial", "period", "step", "t"),
    "block": ("block",),
    "action": (*_ACTIONS, *(f"{whose} {word}" for whose in ("own", "my") for word in _ACTIONS)),
    "partner_action": tuple(
        f"{whose} {word}" for whose in ("partner", "opponent", "other", "opp", "rival") for word in _ACTIONS
    ),
    "payoff": (*_PAYOFFS, *(f"{whose} {word}" for whose in ("own", "my") for word in _PAYOFFS)),
    "share": ("share", "frequency", "proportion"),
}
"""The likeliest first. A last word such as "id" or "number" does not count."""
BY_SUBJECT, BY_PAIR, MEANS = LAYOUTS = (
    "A row for each subject and round",
    "A row for each pair and round",
    "Mean play by block",
)


def words(header: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])|['’]s\b", " ", header)))


def meanings(layout: str, offers: Sequence[Offer]) -> dict[str, str]:
    """The names of the columns that a layout can have, each with what it holds."""
    roles = list(enumerate(offers))
    if layout == BY_SUBJECT:
        own = {"subject": "Subject", "group": "Pair or group", "role": "Role", "round": "Round", "action": "Action"}
        own |= {"partner_action": "Partner's action", "payoff": "Payoff"}
    elif layout == BY_PAIR:
        own = {"group": "Pair or group", "round": "Round"}
        own |= {f"{name}.{r}": f"{offer.role}'s {name}" for name in ("action", "payoff") for r, offer in roles}
    else:
        own = {"group": "Group", "block": "Block", "round": "Block's last round"}
        own |= {"role": "Role", "action": "Action", "share": "Share"}
        own |= {f"share.{r}.{a}": f"{offer.role}: {name}" for r, offer in roles for a, name in enumerate(offer.actions)}
    return {"game": "Game", **own}


def layout_of(columns: Mapping[str, str]) -> str:
    names = [name for name, header in columns.items() if header]
    if any(name.startswith("share") for name in names):
        return MEANS
    return BY_PAIR if "action" not in names and any(name.startswith("action.") for name in names) else BY_SUBJECT


def map_columns(
    headers: Sequence[str], given: Mapping[str, str], offers: Sequence[Offer], variants: bool, layout: str = ""
) -> tuple[str, dict[str, str]]:
    """The layout, and the header of each column that the table has."""
    known = {name for each in LAYOUTS for name in meanings(each, offers)}
    by_plain, chosen = {plain(header): header for header in headers}, {}
    for name, header in given.items():
        if name not in known:
            raise unknown("kind of column", name, sorted(known))
        with located(name):
            if header and plain(header) not in by_plain:
                raise unknown("column", header, headers[:100])
        chosen[name] = header and by_plain[plain(header)]
    by_role = _by_role(headers, offers)
    guessed = _by_name([header for header in headers if header not in chosen.values()]) | by_role
    if not variants:
        guessed.pop("game", None)
    decisive = any(header and name.startswith(("action", "share")) for name, header in chosen.items())
    layout = layout or layout_of(chosen if decisive and "share" not in guessed else guessed | chosen)
    if layout == BY_PAIR and "subject" in guessed | chosen:  # Each row is then a pair's, whatever it is called.
        guessed["group"] = chosen.pop("subject", "") or guessed.get("group") or guessed.get("subject", "")
    for name, header in by_role.items():  # Whoever reads one player's column means that player's payoffs.
        if layout == BY_SUBJECT and header == chosen.get("action"):
            guessed.setdefault("payoff", by_role.get(name.replace("action", "payoff"), ""))
    for name in chosen.keys() - meanings(layout, offers).keys():
        if chosen[name]:
            raise InputError(f"a table of {layout.lower()} has no column of the kind {quoted(name)}")
    columns = {name: header for name, header in guessed.items() if header not in chosen.values()} | chosen
    return layout, {name: columns[name] for name in meanings(layout, offers) if columns.get(name)}


def _by_name(headers: Sequence[str]) -> dict[str, str]:
    stems = {re.sub(r"(^| )(id|no|nr|num|number|code)$", "", " ".join(words(each))): each for each in headers[::-1]}
    return {
        name: stems[spelling]
        for name, spellings in SPELLINGS.items()
        for spelling in spellings[::-1]
        if spelling in stems and words(stems[spelling])
    }


def _by_role(headers: Sequence[str], offers: Sequence[Offer]) -> dict[str, str]:
    """Headers such as row_payoff, col_left, P2 choice, action.0 or share.1.0."""
    found: dict[str, str] = {}
    for header in headers:
        if re.fullmatch(r"(action|payoff)\.\d+|share\.\d+\.\d+", plain(header)):
            found[plain(header)] = header
    for r, offer in enumerate(offers if len(offers) > 1 and not found else []):
        own = [(header, rest) for header in headers if (rest := _without_role(words(header), r, offer)) is not None]
        paid = [header for header, rest in own if set(rest) & set(_PAYOFFS)]
        others = [(header, rest) for header, rest in own if header not in paid and not {"id", "subject"} & set(rest)]
        telling = {*_ACTIONS, *map(plain, offer.actions)}
        acted = [header for header, rest in others if telling & set(rest)] or [header for header, _ in others]
        found |= {f"{name}.{r}": each[0] for name, each in (("action", acted), ("payoff", paid)) if len(each) == 1}
    return found


def _without_role(parts: list[str], role: int, offer: Offer) -> list[str] | None:
    """The other words of a header, if it names the role."""
    for k, word in enumerate(parts):
        if word == str(role + 1) or (len(word) >= 3 and word != "player" and plain(offer.role).startswith(word)):
            return parts[:k] + parts[k + 1 :]
    return None
