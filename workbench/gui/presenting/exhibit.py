"""An experiment as a class sees it: the views, the pinned controls and the timeline."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QAbstractButton, QComboBox, QGridLayout, QLineEdit, QSlider, QWidget

from workbench.gui.explain.panel import ExplainPanel
from workbench.gui.panels.editors import Editor
from workbench.gui.parts import theme
from workbench.gui.parts.widgets import column, discard, holding, row
from workbench.gui.state.bench import Bench
from workbench.gui.workspace import Workspace

MOST_IN_A_ROW = 3
WIDEST, RULE_WIDTH = 330, 340


class Exhibit(Workspace):
    """Its sidebar and transport are hidden, unless the speaker's console takes them."""

    def __init__(self, bench: Bench, run: QAction, step: QAction, reset: QAction, rule: bool) -> None:
        super().__init__(bench, run, step, reset)
        self.rule = ExplainPanel(self, RULE_WIDTH)
        self.beside.addWidget(self.rule)
        self.rule.setVisible(rule)
        for widget in self.heading, self.sidebar, self.transport:
            widget.hide()
        self.editors: dict[str, Editor] = {}
        self._form: object = None
        self._pinned = holding(column())
        self.below.addWidget(self._pinned)
        for signal in bench.edited, bench.restarted, self.sidebar.repinned, self.sidebar.refused:
            signal.connect(self._show_pinned)
        self._show_pinned()

    def showEvent(self, event: QShowEvent) -> None:
        """Only now do the variants' buttons have the stage's type."""
        for chip in self.chips:
            chip.setIconSize(QSize(14, 14) * theme.scale())
            chip.setMaximumWidth(chip.sizeHint().width())

    def retire(self) -> None:
        for signal in self.bench.edited, self.bench.restarted:
            signal.disconnect(self._show_pinned)
        for widget in self.sidebar, self.transport:
            widget.setParent(self)
        super().retire()

    def _show_pinned(self) -> None:
        models = self.bench.settings.models()
        known = {
            f"{owner}.{each.name}": each for owner, model in models.items() for each in model.parameters().values()
        }
        form = [(path, known[path]) for path in self.bench.experiment.pinned if path in known]
        if form != self._form:
            self._form = form
            made = {path: self.sidebar.new_editor(path.rpartition(".")[0], parameter) for path, parameter in form}
            self.editors = {path: editor for path, editor in made.items() if editor}
            self._lay_out()
        for path, editor in self.editors.items():
            editor.show_model(models[path.rpartition(".")[0]])

    def _lay_out(self) -> None:
        grid = QGridLayout()
        grid.setHorizontalSpacing(theme.px(22))
        across = 2 if len(self.editors) == 4 else MOST_IN_A_ROW
        for number, editor in enumerate(self.editors.values()):
            _enlarge(editor, self)
            grid.addWidget(editor, *divmod(number, across), Qt.AlignmentFlag.AlignTop)
        line = row(grid)
        line.setStretch(0, 100)
        line.addStretch(1)
        old, self._pinned = self._pinned, holding(line)
        self.below.replaceWidget(old, self._pinned)
        self._pinned.setVisible(bool(self.editors))
        discard(old)


def _enlarge(editor: Editor, home: QWidget) -> None:
    """A click must not leave the focus on a control, where a clicker's arrow keys would then move it."""
    editor.setMaximumWidth(theme.px(WIDEST))
    for widget in editor.findChildren(QWidget):
        if widget.minimumWidth() == widget.maximumWidth():
            widget.setFixedWidth(theme.px(widget.minimumWidth() * 0.8))
        if widget.minimumHeight() == widget.maximumHeight():
            widget.setFixedHeight(theme.px(widget.minimumHeight()))
        if isinstance(widget, QSlider | QComboBox | QAbstractButton):
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        elif isinstance(widget, QLineEdit):
            widget.returnPressed.connect(home.setFocus)
