"""An equation's two forms, in symbols and in numbers, as pieces that a line may break between."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

from workbench.core.models import Model
from workbench.core.showing.explaining import Equation

SLOT = re.compile(r"`(\w+)(?::([^`]*))?`")
RESULT = re.compile(rf"{SLOT.pattern} (=|\\gets) ")
SIGNS = re.compile(r"[+\-=*]|\\(?:gets|lt|le|gt|sim)\b")
LOWERED = {ord(low): f"_{k}" for k, low in enumerate("₀₁₂₃₄₅₆₇₈₉")}


@dataclass(frozen=True)
class Piece:
    """LaTeX in which each slot has become a marked run."""

    runs: tuple[tuple[str, str], ...]
    """Each is some LaTeX, and the parameter that it stands for, if any."""
    depth: int = 0
    """How many brackets are open where it begins. A line breaks where there are fewest."""
    answer: bool = False

    @property
    def latex(self) -> str:
        return "".join(latex for latex, _ in self.runs)


def figure(value: float, digits: int = 4) -> str:
    """A number in LaTeX."""
    if not math.isfinite(value):
        return r"\text{undefined}" if math.isnan(value) else "-" * (value < 0) + r"\infty"
    text = f"{value:.0f}" if value == round(value) and abs(value) < 1e9 else f"{value:.{digits}g}"
    size, _, power = text.partition("e")
    return rf"{size} \times 10^{{{int(power)}}}" if power else "0" if text == "-0" else text


def _stretches(latex: str) -> Iterator[tuple[str, int]]:
    """Cut before each spaced sign, and after each comma, that lies outside all braces, bars and slots."""
    bare = SLOT.sub(lambda slot: "x" * len(slot[0]), latex)
    first = opened = 0
    for space in re.finditer(" ", bare):
        before, at = bare[: space.start()], space.end()
        signed = SIGNS.fullmatch(bare[at:].split(" ")[0])
        if (signed or before.endswith(",")) and before.count("{") == before.count("}") and not before.count("|") % 2:
            yield latex[first:at], opened
            first, opened = at, 2 * (before.count("(") - before.count(")")) + (bare[at] == "*")
    yield latex[first:], opened


class Working:
    """An equation, with the learner whose parameters it names."""

    def __init__(self, equation: Equation, model: Model) -> None:
        self.equation, self._parameters = equation, model.parameters()
        self._values = {**model.values, **equation.notes}
        self._symbols = {name: each.symbol.translate(LOWERED) for name, each in self._parameters.items() if each.symbol}
        self._symbols |= {name: symbol for name, symbol in SLOT.findall(equation.latex) if symbol}

    @property
    def parameters(self) -> list[str]:
        """Those that it names, in order."""
        return list(dict.fromkeys(name for name, _ in SLOT.findall(self.equation.latex) if name in self._parameters))

    def symbols(self) -> list[Piece]:
        return self._pieces(self.equation.latex, None)

    def numbers(self, digits: int = 4) -> list[Piece]:
        """Empty without notes. A result stays a symbol on the left, and its number follows on the right."""
        if not self.equation.notes:
            return []
        latex = self.equation.worked or self.equation.latex
        if result := RESULT.match(latex):
            answer = Piece(((f"= {{{figure(self._values[result[1]], digits)}}}", ""),), answer=True)
            return [*self._pieces(result[0], None), *self._pieces(latex[result.end() :], digits), answer]
        verdict = rf"\text{{: {'yes' if self.equation.holds else 'no'}}}"
        return [
            *self._pieces(latex, digits),
            *[Piece(((verdict, ""),), answer=True)] * (self.equation.holds is not None),
        ]

    def _pieces(self, latex: str, digits: int | None) -> list[Piece]:
        return [Piece(tuple(self._runs(text, digits)), depth) for text, depth in _stretches(latex)]

    def _runs(self, latex: str, digits: int | None) -> Iterator[tuple[str, str]]:
        done, times = 0, r"\times" if digits else ""
        for slot in SLOT.finditer(latex):
            name, before, after = slot[1], latex[: slot.start()].rstrip(), latex[slot.end() :]
            text = slot[2] or self._symbols.get(name, name)
            if digits:
                text = figure(float(self._values[name]), digits)
                signed, raised = text.startswith("-"), after.startswith("^")
                if (signed and (raised or before.endswith(tuple("+-*/")))) or (
                    r"\times" in text and (raised or before.endswith("/"))
                ):
                    text = f"({{{text}}})"
                elif signed:
                    text = f"{{{text}}}"
            elif SIGNS.search(re.sub(r"\{.*?\}|\(.*?\)|\[.*?\]", "", text)) and (
                before.endswith("*") or after.startswith(" *")
            ):
                text = f"({text})"
            yield latex[done : slot.start()].replace("*", times), ""
            yield text.replace(r"\sum", r"\Sigma"), name if name in self._parameters else ""
            done = slot.end()
        yield latex[done:].replace("*", times), ""
