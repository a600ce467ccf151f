"""A sweep's exports, journal and recovery."""
