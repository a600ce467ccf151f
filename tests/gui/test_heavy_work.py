"""The window goes on painting and listening under the heaviest work that a model allows."""

from unittest.mock import patch

from tests.gui.conftest import PATIENCE
from tests.support import experiment
from workbench.core import catalogue


def test_the_heaviest_genetic_algorithm_is_drawn_and_paused_after_the_chunk_in_hand(qtbot, window, show, settle):
    bits, population = (
        catalogue.environments()["onemax"].parameters()["bits"],
        catalogue.learners()["ga"].parameters()["population"],
    )
    bench = show(experiment({"type": "onemax", "bits": bits.high}, {"type": "ga", "population": population.high}))
    places = set()
    window.workspace.drawn.connect(lambda snapshot: places.add((snapshot.runs[0].step, snapshot.runs[0].part)))
    window.menus.run.trigger()
    qtbot.waitUntil(lambda: len(places) > 3, timeout=PATIENCE)
    run = bench.page.run()
    window.menus.run.trigger()
    with patch.object(run, "advance_a_little", wraps=run.advance_a_little) as chunks:
        assert not settle().running
    assert chunks.call_count <= 1 and run.parts > 100
