"""Finds the file that a path means, when its extension is left out or is that of the emitted file."""

from functools import cached_property
from typing import NamedTuple

from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import ancestors, folder_of

_SOURCES_OF_EMITTED = {
    "js": (".ts", ".tsx", ".d.ts", ".js", ".jsx"),
    "jsx": (".tsx", ".ts", ".d.ts", ".jsx", ".js"),
    "mjs": (".mts", ".d.mts", ".mjs"),
    "cjs": (".cts", ".d.cts", ".cjs"),
}
# Bundlers add these; the compiler does not.
_LAST_RESORTS = (".json", ".mjs", ".mts", ".cjs", ".cts", ".vue", ".svelte", ".node")
_TYPESCRIPT_ORDER = (".ts", ".tsx", ".d.ts", ".js", ".jsx", *_LAST_RESORTS)
_JAVASCRIPT_ORDER = (".js", ".jsx", ".ts", ".tsx", *_LAST_RESORTS, ".d.ts")
_PLATFORMS = (".android", ".ios", ".native", ".web")


class Lookup(NamedTuple):
    """How one importer looks for files."""

    typed: bool = True  # TypeScript gets sources and declarations first; JavaScript gets what would run.
    suffixes: tuple[str, ...] = ("",)  # `moduleSuffixes`.


class Tree:
    def __init__(self, paths: frozenset[str]) -> None:
        self.paths = paths

    @cached_property
    def folders(self) -> frozenset[str]:
        parents = {folder_of(path) for path in self.paths}
        return frozenset(parents).union(*map(ancestors, parents))

    def _first(self, stem: str, extensions: tuple[str, ...], lookup: Lookup) -> str | None:
        for extension in extensions:
            for suffix in lookup.suffixes:
                if (path := stem + suffix + extension) in self.paths:
                    return path
        return None

    def _completed(self, stem: str, lookup: Lookup) -> str | None:
        return self._first(stem, _TYPESCRIPT_ORDER if lookup.typed else _JAVASCRIPT_ORDER, lookup)

    def file(self, path: str, lookup: Lookup) -> str | None:
        stem, _, extension = path.rpartition(".")
        sources = _SOURCES_OF_EMITTED.get(extension)
        # A script called `build` does not hide `build.ts`.
        if path in self.paths and stem and "/" not in extension and not (sources and lookup.typed):
            return path
        return (
            (self._first(stem, sources, lookup) if sources else None)
            or self._completed(path, lookup)
            or self._first(f"{stem}.d.{extension}", (".ts",), lookup)
        )

    def index(self, folder: str, lookup: Lookup) -> str | None:
        return self._completed(f"{prefix_of(folder)}index", lookup)

    def existing(self, path: str, lookup: Lookup) -> str | None:
        return self.file(path, lookup) or self.index(path, lookup)

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {path.lower(): path for path in sorted(self.paths)}

    def in_other_case(self, path: str) -> tuple[str, ...]:
        """What the path means on a file system that ignores letter case."""
        stems = (path.lower(), path.lower().removesuffix(".js"), f"{path.lower()}/index")
        spellings = (stem + extension for stem in stems for extension in ("", *_TYPESCRIPT_ORDER))
        return next(((self._by_lower_case[spelling],) for spelling in spellings if spelling in self._by_lower_case), ())

    def platform_variants(self, path: str) -> tuple[str, ...]:
        """React Native picks `button.ios.js` or `button.android.js` for `./button`, so both are imported."""
        lookups = [Lookup(suffixes=(platform,)) for platform in _PLATFORMS]
        return tuple(filter(None, (self._completed(path, lookup) or self.index(path, lookup) for lookup in lookups)))
