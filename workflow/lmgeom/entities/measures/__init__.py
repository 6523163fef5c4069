"""A file for each measure. Most are a function from an `Assignment` to a table."""
