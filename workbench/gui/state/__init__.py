"""The window's account of the project, and the thread that owns its runs."""
