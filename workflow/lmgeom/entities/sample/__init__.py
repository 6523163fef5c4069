"""The clusters to measure, drawn from a corpus before any model has read it."""
