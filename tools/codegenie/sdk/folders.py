"""Folders as the starts of paths."""

from codegenie.sdk.paths import ROOT


def prefix_of(folder: str) -> str:
    """What the path of each file under `folder` starts with."""
    return "" if folder == ROOT else f"{folder}/"
