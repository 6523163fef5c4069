"""The `general` distance: texts to summaries, two summaries to evidence, and evidence to a distance."""
