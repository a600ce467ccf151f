"""What a bundle is made from. packaging/prove_linux.sh tries a finished one."""

import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from workbench.engine.seating import seat_taking
from workbench.files import gallery, warm_up

ROOT = Path(__file__).parents[1]


def test_every_dependency_has_a_pin_that_suits_it():
    lines = (ROOT / "packaging/bundle/requirements.txt").read_text().splitlines()[1:]
    pins = {canonicalize_name(pin.name): str(pin.specifier).removeprefix("==") for pin in map(Requirement, lines)}
    for needed in map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        assert pins[canonicalize_name(needed.name)] in needed.specifier


def test_the_warm_up_takes_the_demos_first_and_games_with_a_person_last():
    warmed = list(warm_up.experiments())
    assert warmed[: len(gallery.ids())] == [gallery.demo(name) for name in gallery.ids()]
    assert [seat_taking.seated_variant(each) for each in warmed[-4:]] == [0] * 4
