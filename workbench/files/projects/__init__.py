"""Projects, and their files."""
