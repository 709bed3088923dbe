"""Patterns that several container probes declare."""

DOCKERFILES = [
    "**/*containerfile*",
    "**/*dockerfile*",
]
