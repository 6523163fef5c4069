"""Selecting and fitting on dev. Nothing here ever sees test data."""
