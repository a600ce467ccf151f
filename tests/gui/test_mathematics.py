import numpy as np
import pytest

from workbench.core.errors import InputError
from workbench.gui import theme
from workbench.gui.mathematics import MathLabel, coloured, typeset


def colours(widget):
    widget.resize(widget.sizeHint())
    image = widget.grab().toImage()
    return {f"#{pixel & 0xFFFFFF:06x}" for pixel in np.frombuffer(image.constBits(), np.uint32).tolist()}


def test_a_symbol_takes_its_own_colour_and_the_rest_is_ink(qtbot):
    label = MathLabel(rf"\frac{{Q}}{{2}} + {coloured('x', 1)}", size=60)
    assert {theme.current().ink, theme.current().palette[1]} <= colours(label)
    assert "#000000" not in colours(label)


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
def test_bad_latex_is_refused_and_shown_as_written(qtbot, latex, cause):
    with pytest.raises(InputError, match=cause):
        typeset(latex)
    label = MathLabel(latex)
    assert label.formula is None
    assert len(colours(label)) > 1
