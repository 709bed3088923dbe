"""The last action of a gather: judges the indexes, sanitizes, and writes the context folder."""
