"""The bottom of the window: run, step and reset, the timeline, the pace and the seed."""

import secrets

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QPushButton, QToolButton, QWidget

from workbench.core.errors import InputError
from workbench.gui.panels.numbers import Slider, TextBox, read_number
from workbench.gui.panels.timeline import Timeline
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import ElidedLabel, column, described, icon_button, label, row
from workbench.gui.state.bench import Bench

FLAT_OUT = 2e6
PACES = [*sorted({float(round(k * 10**power)) for power in range(6) for k in (1, 1.5, 2, 3, 5, 7)}), 1e6, FLAT_OUT]


class Transport(QWidget):
    refused = Signal(str)

    def __init__(self, bench: Bench, run: QAction, step: QAction, reset: QAction) -> None:
        super().__init__()
        self.bench = bench
        self.setObjectName("transport")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.run = described(QPushButton(), "Run or pause", "Run or pause (Space)")
        self.run.setObjectName("primary")
        self.run.setFixedSize(92, 34)
        self.run.clicked.connect(run.trigger)
        buttons = [_button(step, "debug-step-over"), _button(reset, "skip-previous")]

        self.place, self.timeline = ElidedLabel(), Timeline()
        self.place.setAccessibleName("Step")
        self.timeline.moved.connect(bench.rewind)
        self.last = described(TextBox(84), "Last step", "The run pauses at this step. Run then goes on without end.")
        self.last.entered.connect(lambda text: self._enter("steps", text))

        self.pace, self.pace_text = described(Slider(PACES), "Pace", "Steps a second"), label(style="muted")
        self.pace.setFixedWidth(150)
        self.pace.moved.connect(lambda pace: self.bench.relabel(pace=0.0 if pace == FLAT_OUT else pace))
        self.seed = described(TextBox(64), "Seed", "The same seed gives the same run. Changing it restarts.")
        self.seed.entered.connect(lambda text: self._enter("seed", text))
        dice = icon_button(
            "dice-multiple-outline", "Draw a new seed", lambda: self._enter("seed", str(secrets.randbelow(10**5)))
        )

        layout = row(self.run, *buttons, spacing=8, margins=(14, 8, 14, 8))
        layout.addSpacing(8)
        layout.addLayout(column(self.place, self.timeline, spacing=0), 1)
        layout.addLayout(row(label("until", "muted"), self.last, margins=(4, 0, 14, 0)))
        layout.addLayout(column(self.pace_text, self.pace, spacing=0))
        layout.addLayout(row(label("Seed", "muted"), self.seed, dice, margins=(14, 0, 0, 0)))
        self.setLayout(layout)

    def _enter(self, setting: str, text: str) -> None:
        try:
            if setting == "steps":
                self.bench.relabel(steps=read_number(text))
            else:
                self.bench.change({setting: read_number(text)}, "Seed")
        except InputError as error:
            self.refused.emit(str(error))

    def refresh(self, step_name: str, part_name: str) -> None:
        bench = self.bench
        (step, part), last = bench.now.places[bench.active], bench.experiment.steps
        if self.run.text() != (text := "Pause" if bench.running else "Run"):
            self.run.setText(text)
            self.run.setIcon(theme.icon("pause" if bench.running else "play", "on_accent"))
        within = f", and {part_name} {part:,} of the next" if part and not bench.running else ""
        reached = bench.now.reached[bench.active][0]
        past = f" of {reached:,}. Change something, and the run branches here" if bench.now.rewound else ""
        self.place.setText(f"{step_name} {step:,}{within}{past}")
        self.timeline.show_run(step, reached, last)
        self.last.show_text(str(last))
        self.seed.show_text(str(bench.settings.seed))
        self.pace.show_value(bench.pace or FLAT_OUT)
        self.pace_text.setText(f"Pace: {bench.pace:,.7g} a second" if bench.pace else "Pace: flat out")


def _button(action: QAction, icon: str) -> QToolButton:
    button = described(QToolButton(), action.iconText(), f"{action.iconText()} ({action.shortcut().toString()})")
    button.setText(action.iconText())
    button.setIcon(theme.icon(icon, "ink"))
    button.setIconSize(QSize(18, 18))
    button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(action.trigger)
    return button
