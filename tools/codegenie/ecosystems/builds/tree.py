"""The files that the probe knows of, by place."""

import posixpath
import re
from collections import defaultdict

from codegenie import sdk
from codegenie.sdk.paths import ancestors, join, name_of
from codegenie.sdk.text import line_at
from codegenie_schemas.slices.build_system import Pin


class Tree:
    def __init__(self, probe: sdk.Probe) -> None:
        self.probe = probe
        self._paths = {*probe.by_path, *probe.names}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in sorted(self._paths):
            self._by_name[name_of(path)].append(path)

    def named(self, *names: str) -> list[str]:
        return [path for name in names for path in self._by_name.get(name, [])]

    def find(self, folder: str, *names: str) -> str | None:
        return next((path for name in names if (path := join(folder, name)) in self._paths), None)

    def find_upward(self, folder: str, *names: str) -> str | None:
        return next(filter(None, (self.find(above, *names) for above in [folder, *ancestors(folder)])), None)

    def text(self, path: str | None) -> str:
        """Empty, with a warning, if it cannot be read."""
        if path:
            with self.probe.reading(self.probe.by_path[path]):
                return self.probe.by_path[path].text()
        return ""

    def pin(self, name: str, path: str | None, pattern: str) -> Pin | None:
        """The version that the pattern's group finds in a file."""
        text = self.text(path)
        found = re.search(pattern, text, re.MULTILINE)
        return (
            Pin(name=name, version=found[1], file=path, line=line_at(text, found.start(1))) if found and path else None
        )


def relative(path: str, folder: str) -> str:
    return posixpath.relpath("/" + path, "/" + folder)
