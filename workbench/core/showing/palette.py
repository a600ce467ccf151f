"""Light and dark. The palette starts from Okabe and Ito's, which colour-blind viewers can tell apart."""

from dataclasses import dataclass

from workbench.core.views import Colour


@dataclass(frozen=True)
class Theme:
    name: str
    ground: str
    paper: str
    ink: str
    muted: str
    disabled: str
    edge: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    good: str
    bad: str
    alarm: str
    palette: tuple[str, ...]

    def code(self, name: Colour | str) -> str:
        """The hexadecimal code of a field, or of a number in the palette."""
        return getattr(self, name) if isinstance(name, str) else self.palette[name % len(self.palette)]


LIGHT = Theme(
    "light",
    ground="#f3f5f8",
    paper="#ffffff",
    ink="#1b2230",
    muted="#5b6676",
    disabled="#98a1ae",
    edge="#c9d0da",
    faint="#e1e5ec",
    accent="#1769c4",
    on_accent="#ffffff",
    tint="#e6f0fb",
    good="#00875f",
    bad="#c4381c",
    alarm="#fdece7",
    palette=(
        "#1373bd",
        "#e68a00",
        "#009e73",
        "#cc6ba3",
        "#4b5563",
        "#56b4e9",
        "#c4460a",
        "#7f5fd0",
        "#a39400",
        "#8c5a3c",
    ),
)
DARK = Theme(
    "dark",
    ground="#12161d",
    paper="#1b212b",
    ink="#e8ecf2",
    muted="#9ca7b7",
    disabled="#667182",
    edge="#434d5d",
    faint="#2c3442",
    accent="#5aa9f5",
    on_accent="#0d1420",
    tint="#21364f",
    good="#35c99a",
    bad="#ff8062",
    alarm="#43241f",
    palette=(
        "#4aa3f0",
        "#f5a623",
        "#2cc79a",
        "#e58cc0",
        "#c3cad5",
        "#a5dcff",
        "#f2703a",
        "#a98cf5",
        "#e6d84a",
        "#c08f6c",
    ),
)
THEMES = {theme.name: theme for theme in (LIGHT, DARK)}
