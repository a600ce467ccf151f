from workbench.files import gallery
from workbench.files.fits import plan_fit
from workbench.files.projects.page import Page
from workbench.files.projects.project import Project
from workbench.files.projects.project_file import write_project


def test_a_project_is_fitted_with_the_values_that_the_window_showed(tmp_path):
    page = Page.begin(gallery.demo("roth-erev-ochs"))
    page.run().edit({"learners.0.recency": 0.35})
    write_project(Project([page]), tmp_path / "edited.lwb")
    planned = plan_fit(tmp_path / "edited.lwb", None, {}, free=["learners.0.experimentation"])
    assert planned.value("learners.0.recency") == 0.35
