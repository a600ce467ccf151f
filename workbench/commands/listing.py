"""`workbench list`."""

import json
from typing import Any

from workbench.commands.options import AsJson
from workbench.commands.terminal import print_table
from workbench.core import catalogue
from workbench.core.models import Model
from workbench.core.outside import plugins
from workbench.engine.seating.pairing import fits
from workbench.files import gallery


def list_all(as_json: AsJson = False) -> None:
    """List the learners, the environments, the gallery and the plug-ins."""
    demos = {name: gallery.demo(name) for name in gallery.ids()}
    listing: dict[str, dict[str, Any]] = {
        "learners": {name: _described(model) | {"fits": fits(model)} for name, model in catalogue.learners().items()},
        "environments": {name: _described(model) for name, model in catalogue.environments().items()},
        "gallery": {
            name: {"title": demo.title, "about": demo.about, "variants": [variant.name for variant in demo.variants]}
            for name, demo in demos.items()
        },
    }
    loaded = [
        {"location": each.location, "models": [model.id for model in each.models], "problems": each.problems}
        for each in catalogue.loaded()
    ]
    if as_json:
        print(json.dumps(listing | {"plugins": loaded, "plugin_folder": str(plugins.folder())}))
        return
    for heading, entries in listing.items():
        print_table([heading.capitalize(), ""], [[name, entry["title"]] for name, entry in entries.items()])
        print()
    print(f"Plug-ins (their folder is {plugins.folder()})")
    for each in catalogue.loaded():
        print(f"{each.location}: {', '.join(model.id for model in each.models) or 'no models'}")
        print(*(f"  failed: {problem}\n" for problem in each.problems), sep="", end="")


def _described(model: type[Model]) -> dict[str, Any]:
    parameters = {name: parameter.describe() for name, parameter in model.parameters().items()}
    return {"title": model.title, "about": model.summary(), "parameters": parameters, "from": catalogue.source(model)}
