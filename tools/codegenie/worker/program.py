"""A built-in `py_binary`, run by the launcher's interpreter."""

import os
import runpy
import sys
from contextlib import suppress
from typing import NamedTuple


def is_probe_module(name: str) -> bool:
    return name.partition(".")[0] == "probes"


class Program(NamedTuple):
    ruleset: str
    main: str
    spec: str

    def _execute(self, run_name: str) -> None:
        sys.path.append(os.path.abspath(self.ruleset))
        try:
            runpy.run_path(self.main, run_name=run_name)
        finally:
            sys.path_importer_cache.pop(sys.path.pop(), None)

    def run(self) -> None:
        sys.argv = [self.main, self.spec]
        self._execute("__main__")

    def import_libraries(self) -> None:
        """Its own modules are forgotten again: Bazel restarts a worker when a library changes, but not when they do."""
        with suppress(Exception):  # The run reports it.
            self._execute("imported")
        for name in [*filter(is_probe_module, sys.modules)]:
            del sys.modules[name]
        sys.path_importer_cache = {
            path: finder for path, finder in sys.path_importer_cache.items() if f"{os.sep}probes" not in path
        }
