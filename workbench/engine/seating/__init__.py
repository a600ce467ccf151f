"""Who can sit where."""
