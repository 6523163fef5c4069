"""From measures to the result tables, with their intervals."""
