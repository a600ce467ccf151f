"""Finds and loads plug-ins. Only the user's own set-up says which: no project, and never the working folder."""

import contextlib
import hashlib
import os
import re
import sys
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import distributions
from pathlib import Path
from types import ModuleType

import platformdirs

from workbench.core.models import Model
from workbench.core.outside.admission import admit
from workbench.core.outside.blame import PLUGIN_FILES, PluginError, described, is_foreign, place_of

GROUP = "workbench.plugins"


@dataclass
class Plugin:
    name: str
    """Of its file or its distribution."""
    location: str
    models: list[type[Model]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def folder() -> Path:
    return platformdirs.user_data_path("learning-workbench", appauthor=False) / "plugins"


def texts() -> dict[Path, bytes | None]:
    """Each plug-in file as it now stands, or None if it cannot be read."""
    named = [Path(name).expanduser() for name in os.environ.get("WORKBENCH_PLUGINS", "").split(os.pathsep) if name]
    found: dict[Path, bytes | None] = {}
    for path in [folder()] * os.path.isdir(folder()) + named:
        for file in sorted(path.glob("[!._]*.[pP][yY]")) if os.path.isdir(path) else [path]:
            try:
                found[file.resolve()] = file.read_bytes()
            except OSError:
                found[file.absolute()] = None
    return found


def load(files: dict[Path, bytes | None], taken: Container[str]) -> Iterator[Plugin]:
    """Load the files, then the entry points. A model whose id is `taken` by then is refused."""
    for file, text in files.items():
        yield _loaded(Plugin(file.name, str(file)), partial(_run_file, file, text), taken)
    # `python -m` puts the working folder on the path, and a stranger's files may lie there.
    installed = distributions(path=[each for each in sys.path if os.path.realpath(each) != os.path.realpath("")])
    points = {point.value: point for each in installed for point in each.entry_points.select(group=GROUP)}
    for value, point in points.items():
        yield _loaded(Plugin(point.dist.name if point.dist else point.name, value), point.load, taken)


def _run_file(file: Path, text: bytes | None) -> ModuleType:
    """From its text, because Python's cached bytecode misses an edit within the same second."""
    if text is None:
        raise PluginError(f"{file}: this plug-in is missing or cannot be read")
    mark = hashlib.sha256(os.fsencode(file)).hexdigest()[:8]
    module = ModuleType(f"workbench_plugin_{re.sub('[^a-zA-Z0-9]', '_', file.stem)}_{mark}")
    module.__file__, sys.modules[module.__name__] = str(file), module
    PLUGIN_FILES.add(str(file))
    exec(compile(text, file, "exec"), vars(module))
    return module


def _loaded(plugin: Plugin, run: Callable[[], object], taken: Container[str]) -> Plugin:
    try:
        with contextlib.redirect_stdout(sys.stderr):  # Standard output may be carrying JSON.
            found = run()
    except (Exception, SystemExit) as error:
        plugin.problems.append(described(error, plugin.name))
        return plugin
    members = vars(found).values() if isinstance(found, ModuleType) else [found]
    models = [each for each in members if isinstance(each, type) and issubclass(each, Model) and is_foreign(each)]
    for model in dict.fromkeys(models):
        if "id" not in vars(model) and model.__subclasses__():
            continue
        try:
            admit(model)
            if model.id in taken or model.id in (each.id for each in plugin.models):
                raise PluginError(f"{place_of(model)}: another model already has the id '{model.id}'")
            plugin.models.append(model)
        except PluginError as error:
            plugin.problems.append(str(error))
    return plugin
