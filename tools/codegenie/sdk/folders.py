"""Folders as the starts of paths."""

from codegenie import sdk


def prefix_of(folder: str) -> str:
    """What the path of each file under `folder` starts with."""
    return "" if folder == sdk.ROOT else f"{folder}/"
