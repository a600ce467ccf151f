import io
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from PIL import Image as Picture

import workbench
from tests.support import experiment, series
from workbench.commands import execute
from workbench.core import views
from workbench.core.errors import InputError
from workbench.core.experiment import Edit, Variant
from workbench.core.showing.palette import LIGHT
from workbench.engine.results.kept import Kept
from workbench.engine.run import Run
from workbench.files import gallery
from workbench.files.figures import animation, figure_bytes, sheet_of_scenes, write_scenes
from workbench.files.figures.drawing import figure_of, pixels_of
from workbench.files.figures.exporting import Request
from workbench.files.figures.moments import Moment, Studio
from workbench.files.figures.panels import Sheet, Tabulation
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import write_project

AWKWARD = r"$\frac{1$ <b>&amp; φ"
TWO_RUNS = gallery.demo("roth-erev-ochs").model_copy(
    update={
        "steps": 12,
        "replicates": 8,
        "variants": [Variant(name="steady"), Variant(name=AWKWARD, set={"learners.0.recency": 0.9})],
        "edits": [Edit(step=6, set={"learners.0.experimentation": 0.5})],
    }
)


def page_of(setup):
    """In plain Python, which needs no compiling."""
    runs = [Run(setup.variant(name), name, compiled=False) for name in setup.variant_names()]
    for run in runs:
        run.advance_to(setup.steps)
    return Page(setup, runs)


@pytest.fixture(scope="module")
def page():
    return page_of(TWO_RUNS)


def texts_of(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def count_of(pixels, colour, opacity=1.0):
    """The pixels that have a colour of the palette, as it looks over white."""
    wanted = opacity * np.array(list(bytes.fromhex(LIGHT.code(colour)[1:]))) + (1 - opacity) * 255
    return int((np.abs(pixels[..., :3] - wanted).max(axis=-1) < 3).sum())


def test_another_renderer_shows_axis_names_legend_and_bands_of_two_runs(page, qapp):
    from PySide6.QtGui import QImage, QPainter
    from PySide6.QtSvg import QSvgRenderer

    def render(svg):
        image = QImage(1280, 840, QImage.Format.Format_RGBX8888)
        image.fill(0xFFFFFFFF)
        with QPainter(image) as painter:
            QSvgRenderer(svg).render(painter)
        return np.array(image.constBits()).reshape(840, 1280, 4)

    svg = figure_bytes(Request(["Payoff"]).sheet(page), ".svg")
    whole = render(svg)
    for run in 0, 1:
        assert count_of(whole, run) > 1000
        assert count_of(whole, run, 0.17) > 5000
    for text in b">Round<", b">Payoff a round<", b">steady<":
        assert (render(svg.replace(text, b"><")) != whole).any(axis=2).sum() > 100


def test_a_curve_is_the_mean_of_the_replicates_and_theory_and_edits_are_marked(page):
    sheet = Request(["choices"]).sheet(page)
    drawn = [line.get_xydata() for line in figure_of(sheet).axes[0].lines]
    for run in page.runs:
        wanted = np.column_stack([range(1, 13), series(run, "share.0.0").mean(axis=0)])
        assert any(points.shape == wanted.shape and np.allclose(points, wanted) for points in drawn)
    assert any(np.allclose(points[:, 1], 0.1) for points in drawn if len(points) == 2)
    assert {"Nash, Column", "ε = 0.5", AWKWARD, "Share of players"} <= set(texts_of(figure_bytes(sheet, ".svg")))


def test_kept_runs_are_drawn(page):
    with_kept = replace(page, kept=[Kept.of(page.runs[0], "Yesterday")])
    sheet = Request(["Payoff"]).sheet(with_kept)
    assert "Yesterday" in texts_of(figure_bytes(sheet, ".svg"))
    assert count_of(pixels_of(sheet, 900), 2) > 20


def test_files_hold_real_text_and_do_not_depend_on_the_day_or_the_users_settings(page):
    sheet = Request().sheet(page)
    with matplotlib.rc_context({"text.usetex": True, "svg.fonttype": "path", "savefig.bbox": "tight"}):
        pdf = figure_bytes(sheet, ".pdf")
        assert matplotlib.rcParams["svg.fonttype"] == "path"
    assert b"/FontFile2" in pdf and b"/ToUnicode" in pdf and b"/Type3" not in pdf
    assert pdf == figure_bytes(sheet, ".pdf")


@pytest.mark.parametrize(
    ("setup", "kind"),
    [
        (experiment("digits", {"type": "backprop"}, steps=0), views.Sketchpad),
        (experiment("tournament", "tit-for-tat", "always-defect", steps=4), views.Bars),
        (gallery.demo("route-map").changed({"steps": 2}), views.Listing),
        (TWO_RUNS.changed({"steps": 0}), views.Trail),
    ],
    ids=["sketchpad", "bars", "listing", "trail"],
)
def test_every_kind_of_view_is_drawn(setup, kind):
    page = page_of(setup)
    studio = Studio(moment := Moment.of(page))
    view = next(view for view in studio.views.values() if isinstance(view, kind))
    texts = texts_of(figure_bytes(studio.sheet(moment, [view.title]), ".svg"))
    assert not any("mouse" in text for text in texts)
    expected = {
        views.Sketchpad: lambda: view.names,
        views.Bars: lambda: [view.axis, *view.lines.values()],
        views.Listing: lambda: [*view.headings, *view.draw()[-1]],
        views.Trail: lambda: ["Nash equilibrium", *view.ground.axes],
    }
    assert {view.title, *expected[kind]()} <= set(texts)


def test_an_image_has_its_first_row_at_the_top_and_a_colour_scale(tmp_path):
    image = views.Image(np.array([[4.0, np.nan], [0, -4]]), (0, 2), (2, 0), "signed", name="Gain\x01")
    scene = views.Scene("Map", lambda: [image], (0, 2), (0, 2), ("Across", "Up"), square=False)
    write_scenes([scene], tmp_path / "map.PNG")
    pixels = np.array(Picture.open(tmp_path / "map.PNG"))
    assert pixels.shape[:2] == (1260, 1920)
    corners = [pixels[y : y + 10, x : x + 10] for y, x in [(300, 400), (900, 1300), (300, 1300)]]
    assert [count_of(corners[0], 0), count_of(corners[1], 1), count_of(corners[2], "paper")] == [100] * 3
    assert {"Gain", "−4", "4"} <= set(texts_of(figure_bytes(sheet_of_scenes([scene]), ".svg")))


def test_a_table_says_how_many_rows_are_left_out():
    table = Tabulation("Rules", "", ["Rule"], [[f"rule {k}"] for k in range(1000)])
    texts = texts_of(figure_bytes(Sheet([table]), ".svg"))
    assert texts[-1] == f"The first {sum(text.startswith('rule') for text in texts)} of 1,000 rows"


def test_an_animation_replays_the_run_and_leaves_it_alone(page, tmp_path):
    run, moment = page.runs[0], Moment.of(page)
    before = run.digest()
    moments = list(animation._moments(moment, animation.own_replay(run), 4, lambda share: None))
    assert [each.runs[0].step for each in moments] == [0, 4, 8, 12]
    assert [len(each.runs[1].bands[0].steps) for each in moments] == [0, 4, 8, 12]
    truth = page_of(TWO_RUNS.changed({"steps": 8})).runs[0].first_replicate()
    assert all(np.array_equal(moments[2].runs[0].state[name], truth[name], equal_nan=True) for name in truth)

    Request(["Payoff"], frames=3).write(page, tmp_path / "run.gif")
    with Picture.open(io.BytesIO((tmp_path / "run.gif").read_bytes())) as gif:
        ink = [count_of(np.array(gif.seek(k) or gif.convert("RGB")), 0) for k in range(gif.n_frames)]
    assert len(ink) == 3 and ink == sorted(set(ink)) and run.digest() == before


def test_the_command_needs_no_display_and_loads_neither_qt_nor_pyplot(page, tmp_path):
    write_project(Project([page]), tmp_path / "a.lwb")
    program = (
        "import sys, workbench; workbench.save_figure('a.lwb', 'a.svg', 'Payoff', size=(3.4, 2.6));"
        "assert not {'PySide6', 'matplotlib.pyplot'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    with pytest.raises(SystemExit, match="0"):
        execute(["export", str(tmp_path / "a.lwb"), str(tmp_path / "b.svg"), "--view", "Payoff", "--size", "3.4x2.6"])
    assert (tmp_path / "a.svg").read_bytes() == (tmp_path / "b.svg").read_bytes()
    assert workbench.figure(tmp_path / "a.lwb", ["Payoff", "Choices"], size=(8, 3)).get_figwidth() == 8


def test_a_sweeps_project_exports_the_sweep(tmp_path):
    project = str(tmp_path / "sweep.lwb")
    for command in (
        ["sweep", "roth-erev-ochs", "--vary", "learners.0.recency=0,0.5", "--replicates", "2", "--out", project],
        ["export", project, str(tmp_path / "a.csv")],
        ["export", project, str(tmp_path / "a.svg")],
    ):
        with pytest.raises(SystemExit, match="0"):
            execute(command)
    assert (tmp_path / "a.csv").read_text(encoding="utf-8-sig").startswith("learners.0.recency,")
    assert any("Recency" in text for text in texts_of((tmp_path / "a.svg").read_bytes()))


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        ("a.png", {"views": "Choises"}, "unknown view 'Choises'; did you mean 'Choices'"),
        ("a.png", {"size": (3, 3)}, "size: this figure needs from 4x4 to 24x24 inches"),
        ("a.png", {"size": "wide"}, "size: must be a width and a height"),
        ("a.gif", {"frames": 10_000}, "frames: must be from 2 to 200"),
        ("a.jpg", {}, "the name must end in .png or"),
        ("missing/a.png", {}, "does not exist"),
    ],
)
def test_bad_requests_are_refused_before_anything_runs(tmp_path, monkeypatch, out, options, message):
    monkeypatch.setattr(Run, "prepare", None)
    with pytest.raises(InputError, match=message):
        workbench.save_figure("roth-erev-ochs", tmp_path / out, **options)
    assert not list(tmp_path.iterdir())
