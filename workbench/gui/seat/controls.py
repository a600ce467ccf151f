"""The controls for a move, made from what a seat offers."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from workbench.core.contracts.amounts import AmountNames
from workbench.core.contracts.moves import DONE, PASS, spelled
from workbench.core.contracts.people import Briefing, Chair
from workbench.core.offers import Bounds
from workbench.core.parameters import number_within
from workbench.gui.panels.numbers import Slider, TextBox, number_text, read_number, slider_stops
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, described, label, row, unmarked

Key = Qt.Key
ARROWS = {
    "Left": (Key.Key_Left, "←"),
    "Right": (Key.Key_Right, "→"),
    "Up": (Key.Key_Up, "↑"),
    "Down": (Key.Key_Down, "↓"),
}
MOST_BUTTONS, BUTTONS_A_ROW = 10, 8


class Controls(QWidget):
    moved = Signal(object)
    """A function that spells the move, or raises InputError."""

    def __init__(self) -> None:
        super().__init__()
        self.keys: dict[int, QPushButton] = {}
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def button(self, text: str, move: Callable[[], str], hint: str = "", *keys: int) -> QPushButton:
        made = QPushButton()
        name_button(made, text, hint)
        made.setMinimumHeight(theme.px(38))
        made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        made.clicked.connect(lambda: self.moved.emit(move))
        self.keys |= dict.fromkeys(keys, made)
        return made

    def uses(self, event: QKeyEvent) -> bool:
        return event.key() in self.keys

    def press(self, event: QKeyEvent) -> None:
        self.keys[event.key()].click()

    def offer(self, briefing: Briefing) -> None:
        """Follow what the world says of this turn."""

    def mark(self, move: str) -> None:
        """Show the move that was made last, or that is held."""


def name_button(button: QPushButton, text: str, hint: str) -> None:
    button.setText(unmarked(f"{text}   [{hint}]" if hint else text))
    described(button, text, f"{text} (key: {hint})" if hint else text)


class Buttons(Controls):
    """A button for each move. Its keys are its number, an initial that is its alone, and any arrow it names."""

    def __init__(self, moves: Mapping[str, str], ordered: bool = False) -> None:
        super().__init__()
        self.buttons: dict[str, QPushButton] = {}
        grid, initials = QGridLayout(self), [name[:1].upper() for name in moves]
        grid.setContentsMargins(0, 0, 0, 0)
        arrows = {k: ARROWS[name] for k, name in enumerate(moves) if name in ARROWS}
        if ordered:
            middle = {len(moves) // 2: ARROWS["Down"]} if len(moves) % 2 else {}
            arrows = middle | {0: ARROWS["Left"], len(moves) - 1: ARROWS["Right"]}
        across = len(moves) if len(moves) <= MOST_BUTTONS else BUTTONS_A_ROW
        for k, (name, move) in enumerate(moves.items()):
            letters = [str((k + 1) % 10)] * (k < 10)
            if k not in arrows and initials.count(initials[k]) == 1 and "A" <= initials[k] <= "Z":
                letters.insert(0, initials[k])
            key, hint = arrows.get(k, (0, "".join(letters[:1])))
            made = self.button(name, partial(str, move), hint * (hint != name), *map(ord, letters), *[key] * bool(key))
            made.setCheckable(True)
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            grid.addWidget(made, *divmod(k, across))
            self.buttons[move] = made

    def mark(self, move: str) -> None:
        for own, button in self.buttons.items():
            button.setChecked(own == move)


class Dial(QWidget):
    """A slider and a box for one number within bounds. The slider may cover only the `usual` part."""

    def __init__(self, name: str, bounds: Bounds, usual: Bounds | None = None, stops: Sequence[float] = ()) -> None:
        super().__init__()
        self.bounds, (low, high) = bounds, usual or bounds
        self.slider = described(Slider(list(stops) or slider_stops(low, high, low, log=False, whole=False)), name)
        self.box = described(TextBox(76), name)
        self.slider.moved.connect(self.show_value)
        self.box.returnPressed.connect(self.slider.setFocus)
        self.setLayout(row(label(name), self.slider, self.box, spacing=10))
        self.show_value(self.slider.stops[0 if stops else len(self.slider.stops) // 2])

    def show_value(self, value: float) -> None:
        self.box.setText(number_text(round(float(value), 9)))
        self.slider.show_value(value)

    def value(self) -> float:
        return number_within(read_number(self.box.text()), *self.bounds)


class Dials(Controls):
    """Arrow keys move the slider, a digit starts a number in the box, and Enter plays."""

    def __init__(self, dials: Sequence[Dial], verb: str = "Play") -> None:
        super().__init__()
        self.dials = dials
        play = self.button(verb, self.move_set, "Enter", Key.Key_Return, Key.Key_Enter)
        play.setObjectName("primary")
        self.line = row(column(*dials), play, spacing=8)
        self.line.setStretch(0, 1)
        self.setLayout(self.line)
        self.setFocusProxy(dials[0].slider)

    def move_set(self) -> str:
        values = [dial.value() for dial in self.dials]
        for dial, value in zip(self.dials, values, strict=True):
            dial.show_value(value)
        return spelled(*values)

    def uses(self, event: QKeyEvent) -> bool:
        return super().uses(event) or bool(re.fullmatch(r"[-\d.,]", event.text()))

    def press(self, event: QKeyEvent) -> None:
        if super().uses(event):
            super().press(event)
            return
        dial = next((dial for dial in self.dials if dial.slider.hasFocus()), self.dials[0])
        dial.box.setFocus()
        dial.box.setText(event.text())


class Ladder(Dials):
    """One of many actions, by the number in its name, such as 21 for "+21%", or else by its place from 1."""

    def __init__(self, names: Sequence[str]) -> None:
        found = [re.fullmatch(r"(\D*?)([-+]?\d+\.?\d*)(\D*)", name.replace("−", "-")) for name in names]
        self.names, self.numbers, title = names, [float(each[2]) for each in found if each], "Choice"
        if len(set(self.numbers)) < len(names) or self.numbers != sorted(self.numbers):
            self.numbers = [k + 1.0 for k in range(len(names))]
        elif found[0]:
            title = (found[0][1].strip() or title) + f" ({found[0][3]})" * bool(found[0][3])
        super().__init__([dial := Dial(title, (self.numbers[0], self.numbers[-1]), stops=self.numbers)])
        dial.slider.moved.connect(lambda number: self.mark(spelled(self.numbers.index(number))))
        self.mark("0")

    def move_set(self) -> str:
        return spelled(int(np.abs(np.subtract(self.numbers, self.dials[0].value())).argmin()))

    def mark(self, move: str) -> None:
        if move:
            self.dials[0].show_value(self.numbers[int(move)])
            name_button(self.keys[Key.Key_Return], f"Play {self.names[int(move)]}", "Enter")


class Quote(Dials):
    def __init__(self, chair: Chair, prices: Bounds) -> None:
        usual = chair.offer.values
        super().__init__([Dial("Price", prices, (usual[0], usual[-1]) if usual else None)], "Quote")
        self._briefing = Briefing()
        self.accept = self.button("", lambda: next(iter(self._briefing.ready_moves.values())), "A", Key.Key_A)
        self.accept.setMinimumWidth(theme.px(140))
        self.line.addWidget(self.accept)
        self.line.addWidget(self.button("Pass", lambda: PASS, "P", Key.Key_P))
        self.line.addWidget(self.button("Done for the period", lambda: DONE, "D", Key.Key_D))

    def offer(self, briefing: Briefing) -> None:
        name_button(self.accept, next(iter(briefing.ready_moves), "Accept"), "A")
        self.accept.setEnabled(bool(briefing.ready_moves))
        if briefing.suggestion not in (None, self._briefing.suggestion) and not self.dials[0].box.hasFocus():
            self.dials[0].show_value(briefing.suggestion or 0)
        self._briefing = briefing


def controls_for(chair: Chair, briefing: Briefing, real_time: bool) -> Controls:
    offer = chair.offer
    if briefing.only_these:
        return Buttons(briefing.ready_moves)
    if chair.prices:
        return Quote(chair, chair.prices)
    if not offer.actions:
        names = (offer.extra(AmountNames) or AmountNames(())).names
        names += tuple(f"Number {k + 1}" for k in range(len(names), len(offer.amounts)))
        return Dials([Dial(name, bounds) for name, bounds in zip(names, offer.amounts, strict=False)])
    if len(offer.actions) > MOST_BUTTONS and not real_time:
        return Ladder(offer.actions)
    moves = {name: spelled(k) for k, name in enumerate(offer.actions)}
    if len(moves) < len(offer.actions):
        moves = {f"{name} ({k + 1})": spelled(k) for k, name in enumerate(offer.actions)}
    return Buttons(moves, real_time and bool(offer.values))
