"""A corpus as a table of links, and what is known of its entities from outside the text."""
