from tests.plugin_support import install  # noqa: F401
