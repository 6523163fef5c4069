"""Each result as a tidy table with its labels, shaped once for LaTeX, PDF and HTML."""
