import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter

from workbench.core.errors import InputError
from workbench.gui.parts import theme
from workbench.gui.parts.mathematics import typeset


def test_a_symbol_takes_its_own_colour_and_the_rest_is_ink(qapp):
    image = QImage(200, 200, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        typeset(r"\frac{Q}{2} + {\color{#e68a00}x}").paint(painter, QPointF(0, 100), 60)
    colours = {f"#{pixel & 0xFFFFFF:06x}" for pixel in np.frombuffer(image.constBits(), np.uint32).tolist()}
    assert {theme.current().ink, "#e68a00"} <= colours
    assert "#000000" not in colours


def test_a_subscript_hangs_below_the_baseline():
    assert typeset("x_g").descent > typeset("x").descent + 0.2


@pytest.mark.parametrize(
    ("latex", "cause"),
    [
        (r"\frac{", "cannot be read"),
        ("x+" * 2000, "longer than"),
        (r"\left(\frac{1}{" * 30 + "x" + r"}\right)" * 30, "too intricate"),
        (r"\newcommand{\a}{\a\a}\a", "too intricate|cannot be read"),
        (r"x\hspace{99999999em}x", "too large"),
        (r"\left(\rule{1em}{9999999em}\right)", "too intricate"),
    ],
    ids=["unclosed", "long", "nested", "macro", "wide", "tall"],
)
def test_bad_latex_is_refused(latex, cause):
    with pytest.raises(InputError, match=cause):
        typeset(latex)
