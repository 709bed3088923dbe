"""Python's packaging tools."""
