"""Copies inputs into a real tree. A sandbox stages them as links, which most scanners silently skip."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from codegenie.sdk.errors import TransientFailure
from codegenie.sdk.files import SourceFile
from codegenie.sdk.step import Step


class Tree(NamedTuple):
    root: Path
    paths: list[str]  # What was copied. A file that could not be is a warning.
    scratch: Path  # An empty folder beside the tree, for the tool's settings and results.


@contextmanager
def staged(
    step: Step, files: Iterable[SourceFile], read: Callable[[SourceFile], bytes | None] = SourceFile.read
) -> Iterator[Tree]:
    """Copies files to their own paths under a temporary root. `read` may change one, or leave it out with None."""
    with tempfile.TemporaryDirectory(prefix="tree-", ignore_cleanup_errors=True) as folder:
        tree = Tree(Path(folder).resolve() / "root", [], Path(folder).resolve() / "scratch")
        tree.root.mkdir()
        tree.scratch.mkdir()
        for file in files:
            with step.reading(file):
                if (content := read(file)) is not None:
                    _write(tree.root / file.path, content)
                    tree.paths.append(file.path)
        yield tree


def _write(path: Path, content: bytes) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise TransientFailure("unreadable_input", f"An input could not be copied: {error.strerror}") from None
