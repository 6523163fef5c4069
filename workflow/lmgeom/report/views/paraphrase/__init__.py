"""The paraphrase study's results, shaped for reading."""
