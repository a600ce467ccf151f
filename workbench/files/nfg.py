"""Gambit's files for games in strategic form."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np

from workbench.core.compiling import Array
from workbench.core.errors import InputError, quoted
from workbench.core.parameters import Payoffs
from workbench.files.disk import about, check_readable, replacing, text_encoding

MOST_BYTES = 2**25
LONGEST_NUMBER = 1000
LARGEST_DENOMINATOR = 10_000
_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|["{}]|[^\s,"{}]+', re.DOTALL)
_DECIMAL = re.compile(r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")
_FRACTION = re.compile(r"([-+]?[0-9]++)/([0-9]++)")


@dataclass(frozen=True, eq=False)
class Game:
    title: str
    players: list[str]
    actions: list[list[str]]
    """Each player's labels, which are empty where the file gives only a count."""
    payoffs: Array
    """An axis for each player's action, then one for whose payoff it is."""
    comment: str = ""


def is_game(path: Path) -> bool:
    return path.suffix.lower() == ".nfg"


def read_nfg(path: Path) -> Game:
    with about(path):
        check_readable(path, MOST_BYTES)
        return parse_nfg(path.read_text(text_encoding(path)))


def write_nfg(game: Game, path: Path) -> None:
    with replacing(path) as file:
        file.write(nfg_text(game).encode())


class _Tokens:
    """Quoted texts, braces and words, one at a time. Commas only separate."""

    def __init__(self, text: str) -> None:
        self._text, self._found = text, _TOKEN.finditer(text)
        self.next, self._at = "", 0
        self.take()

    def take(self) -> str:
        """At the end of the file, `next` is empty, and the place stays at the last token."""
        taken, found = self.next, next(self._found, None)
        self.next, self._at = (found[0], found.start()) if found else ("", self._at)
        if self.next == '"':
            raise self.fault("a quotation mark is never closed; one is missing here or on an earlier line")
        return taken

    def fault(self, cause: str) -> InputError:
        line = self._text.count("\n", 0, self._at) + 1
        return InputError(f"line {line:,}: {cause}")

    def lack(self, wanted: str) -> InputError:
        return self.fault(f"expected {wanted}, but {f'found {quoted(self.next)}' if self.next else 'the file ends'}")

    def word(self, wanted: str, *forms: str) -> None:
        if self.next.upper() not in forms:
            raise self.lack(wanted)
        self.take()

    @property
    def at_text(self) -> bool:
        return self.next.startswith('"')

    def text(self, wanted: str) -> str:
        if not self.at_text:
            raise self.lack(f"{wanted} in straight quotation marks")
        return re.sub(r'\\(["\\])', r"\1", self.take()[1:-1])

    def texts(self, what: str, most: int) -> list[str]:
        self.word(f"{{ before the names of the {what}", "{")
        found: list[str] = []
        while self.next != "}":
            if len(found) == most and self.at_text:
                raise self.fault(f"there are too many {what}; the limit is {most}")
            found.append(self.text(f"}} or the name of one of the {what}"))
        return found

    def whole(self, wanted: str, low: int, high: int) -> int:
        if not re.fullmatch("[0-9]{1,18}", self.next) or not low <= int(self.next) <= high:
            raise self.lack(f"{wanted}, from {low} to {high:,}")
        return int(self.take())

    def payoff(self) -> float:
        word = self.next.replace("−", "-")
        if len(word) <= LONGEST_NUMBER and (fraction := _FRACTION.fullmatch(word)):
            if not int(fraction[2]):
                raise self.fault(f"the payoff {quoted(word)} divides by zero")
            value: float | Fraction = Fraction(int(fraction[1]), int(fraction[2]))
        elif len(word) <= LONGEST_NUMBER and _DECIMAL.fullmatch(word):
            value = float(word)
        else:
            raise self.lack("a payoff such as 3, -0.5, 1e3 or 5/2")
        if not -Payoffs.LARGEST <= value <= Payoffs.LARGEST:
            raise self.fault(f"the payoff {quoted(word)} is too large; the limit is ±{Payoffs.LARGEST:g}")
        self.take()
        return float(value)

    def check_count(self, found: int, wanted: int, what: str, reason: str) -> None:
        """Refuse a list that was cut short, or that goes on to further words."""
        more = 0
        while self.next not in ("", "{", "}") and not self.at_text and more < Payoffs.MOST_CELLS:
            self.payoff()
            more += 1
        if found + more != wanted:
            count = f"{'at least ' * (more == Payoffs.MOST_CELLS)}{found + more:,}"
            raise self.fault(f"expected {wanted:,} {what} ({reason}), but found {count}")


def parse_nfg(text: str) -> Game:
    tokens = _Tokens(text)
    if tokens.next.upper() == "EFG":
        raise tokens.fault("this is a game tree; have Gambit save its strategic form, as .nfg")
    tokens.word("NFG, with which a Gambit file begins", "NFG")
    tokens.word("the version, 1", "1")
    tokens.word("R or D", "R", "D")
    title = tokens.text("the title")
    players = tokens.texts("players", Payoffs.MOST_PLAYERS)
    if len(players) < 2:
        raise tokens.fault(f"a game needs at least 2 players, but this has {len(players)}")
    tokens.take()
    actions = _strategies(tokens, len(players))
    comment = tokens.text("a comment") if tokens.at_text else ""
    sizes = [len(names) for names in actions]
    cells = (_by_outcome if tokens.next == "{" else _listed)(tokens, sizes)
    if tokens.next:
        raise tokens.lack("the end of the file")
    return Game(title, players, actions, _turned(cells.reshape(*reversed(sizes), len(players))), comment)


def _turned(table: Array) -> Array:
    """Between a table's order and the file's, in which the first player's strategy changes fastest."""
    players = table.shape[-1]
    return table.transpose(*reversed(range(players)), players)


def _strategies(tokens: _Tokens, players: int) -> list[list[str]]:
    tokens.word("{ before the strategies", "{")
    actions: list[list[str]] = []
    while len(actions) < players:
        whose = f"strategies of player {len(actions) + 1}"
        if tokens.next == "{":
            actions.append(tokens.texts(whose, Payoffs.MOST_ACTIONS))
            if not actions[-1]:
                raise tokens.fault(f"there are no {whose}")
            tokens.take()
        else:
            actions.append([""] * tokens.whole(f"a list or a count of the {whose}", 1, Payoffs.MOST_ACTIONS))
    if (cells := math.prod(map(len, actions))) > Payoffs.MOST_CELLS:
        raise tokens.fault(f"the game has {cells:,} cells; the limit is {Payoffs.MOST_CELLS:,}")
    tokens.word(f"}} after the strategies of the {players} players", "}")
    return actions


def _cells(sizes: list[int]) -> str:
    return f"each of {'×'.join(map(str, sizes))} cells"


def _payoffs(tokens: _Tokens, wanted: int, end: str, reason: str) -> list[float]:
    found: list[float] = []
    while len(found) < wanted and tokens.next not in (end, ""):
        found.append(tokens.payoff())
    tokens.check_count(len(found), wanted, "payoffs", reason)
    return found


def _listed(tokens: _Tokens, sizes: list[int]) -> Array:
    return np.array(_payoffs(tokens, math.prod(sizes) * len(sizes), "", f"{len(sizes)} for {_cells(sizes)}"))


def _by_outcome(tokens: _Tokens, sizes: list[int]) -> Array:
    """Outcome 0 pays nobody."""
    outcomes = [[0.0] * len(sizes)]
    tokens.take()
    while tokens.next != "}":
        if len(outcomes) > Payoffs.MOST_CELLS:
            raise tokens.fault(f"there are too many outcomes; the limit is {Payoffs.MOST_CELLS:,}")
        tokens.word("{ before an outcome, or } after the last", "{")
        tokens.text("the outcome's name")
        outcomes.append(_payoffs(tokens, len(sizes), "}", f"one for each player, in outcome {len(outcomes):,}"))
        tokens.word("} after the outcome", "}")
    tokens.take()
    numbers: list[int] = []
    cells = math.prod(sizes)
    while tokens.next and len(numbers) < cells:
        numbers.append(tokens.whole("the number of an outcome", 0, len(outcomes) - 1))
    tokens.check_count(len(numbers), cells, "outcome numbers", f"one for {_cells(sizes)}")
    return np.array(outcomes)[numbers]


def nfg_text(game: Game) -> str:
    """Labelled strategies, and a line of payoffs for each cell."""
    header = f"NFG 1 R {_in_quotes(game.title)} {_in_braces(game.players)}"
    strategies = "{ " + "\n  ".join(map(_in_braces, game.actions)) + " }"
    cells = (" ".join(map(_number, cell)) for cell in _turned(game.payoffs).reshape(-1, len(game.players)).tolist())
    return "\n".join([header, strategies, _in_quotes(game.comment), "", *cells, ""])


def _in_quotes(text: str) -> str:
    """A backslash is doubled only where it would protect something."""
    return '"' + re.sub(r'"|\\(?=["\\]|\Z)', r"\\\g<0>", text) + '"'


def _in_braces(texts: list[str]) -> str:
    return "{ " + " ".join(map(_in_quotes, texts)) + " }"


def _number(value: float) -> str:
    """The shortest decimal that reads back the same. Gambit computes exactly, so a third is written as 1/3."""
    decimal = np.format_float_positional(value + 0.0, trim="-")
    if len(decimal) > 15 and float(fraction := Fraction(value).limit_denominator(LARGEST_DENOMINATOR)) == value:
        return min(decimal, str(fraction), key=len)
    return decimal
