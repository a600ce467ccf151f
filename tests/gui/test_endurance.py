"""A short round of the random driver. `python -m tests.endurance` performs 10,000 actions."""

from tests.endurance.driver import Driver
from tests.endurance.harness import few_compiles


def test_random_use_of_the_window(qapp, tmp_path):
    qapp.setOrganizationName("learning-workbench-tests")
    with few_compiles():
        driver = Driver(0, tmp_path, print, slow=False)
        assert driver.perform(200) == []
    assert {"pick", "edit", "run", "rewind", "undo", "present", "save", "close"} <= driver.done.keys()
