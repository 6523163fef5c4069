"""How well distances agree with labels or scores. Everything here works on plain tables."""
