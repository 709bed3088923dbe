"""A JavaScript test runner's settings, and the files that they select."""

import posixpath
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from codegenie import sdk
from codegenie.languages.ecmascript.testing.js_globs import glob_to_regex
from codegenie.languages.ecmascript.testing.js_values import Computed, Regex, exported_value
from codegenie.languages.repository import Repository, is_at_or_under
from codegenie.sdk.paths import ROOT, join
from codegenie.sdk.user_regex import user_regex
from codegenie.syntax.languages import extensions_of

EXTENSIONS = tuple(extension[1:] for extension in extensions_of("javascript", "typescript"))
_MOST_IMPORT_DEPTH = 4
_SAYS_DEFAULTS = re.compile(r"(?i)defaults?\W*(?:ex|in)clude|defaults\.\w+")


@dataclass(frozen=True)
class Selection:
    """Regular expressions are searched in `/PATH`, as runners search them in absolute paths."""

    roots: Sequence[str]
    include: Sequence[str]
    exclude: Sequence[str] = ()
    setup_files: Sequence[str] = ()
    inline: bool = False  # It takes only the sources that hold tests of their own.

    def selects(self, path: str) -> bool:
        def found(patterns: Sequence[str]) -> bool:
            return any(user_regex(pattern).find(f"/{path}") is not None for pattern in patterns)

        try:
            return (
                any(is_at_or_under(path, root) for root in self.roots)
                and found(self.include)
                and not found(self.exclude)
            )
        except ValueError:
            raise sdk.InputError("A pattern for test files is malformed") from None


def anchored(folder: str, glob: str) -> str:
    """A regex for `Selection`, of a glob that starts at `folder`."""
    escaped = "" if folder == ROOT else re.sub(r"[^\w/.-]", r"\\\g<0>", folder)
    return glob_to_regex(posixpath.normpath(f"/{escaped}/{glob}".replace("//", "/")))


def globbed(roots: Sequence[str], folder: str, include: Iterable[str], exclude: Iterable[str] = ()) -> Selection:
    """`!GLOB` among `include` excludes. So does a glob for a folder."""
    include = list(include)
    negated = [glob[1:] for glob in include if glob.startswith("!") and not glob.startswith("!(")]
    return Selection(
        roots,
        [anchored(folder, glob) for glob in include if glob[1:] not in negated],
        [anchored(folder, glob).removesuffix("$") + "(?:/|$)" for glob in [*negated, *exclude]],
    )


def load(repository: Repository, file: sdk.SourceFile, depth: int = 0) -> Any:
    """What a config file holds, in any of the formats that runners take."""

    def imported(specifier: str) -> Any:
        stem = join(file.folder, specifier) if specifier.startswith(".") and depth < _MOST_IMPORT_DEPTH else None
        if stem and stem not in loaded:
            paths = [stem, *(f"{stem.removesuffix('.js')}.{extension}" for extension in (*EXTENSIONS, "json"))]
            other = next(filter(None, map(repository.probe.by_path.get, paths)), None)
            loaded[stem] = load(repository, other, depth + 1) if other else None
        return loaded.get(stem or "")

    loaded: dict[str, Any] = {}
    extension = file.name.rpartition(".")[2]
    if extension in EXTENSIONS:
        return file.parse(lambda text: exported_value(text, imported))
    return (file.yaml() if extension in ("yaml", "yml") else file.jsonc()).value


@dataclass(frozen=True)
class Settings:
    """A mapping in a config file. A value that is computed is a warning, and counts as not set."""

    repository: Repository
    folder: str
    path: str | None = None
    data: Any = None

    def _known(self, key: str, value: object) -> object:
        if not isinstance(value, Computed):
            return value
        if not _SAYS_DEFAULTS.search(value.code):
            message = f"`{key}` is computed as the file runs, so it was not applied"
            self.repository.probe.warn("dynamic_config", message, self.path, value.line)
        return None

    def has(self, key: str) -> bool:
        return isinstance(self.data, dict) and key in self.data

    def child(self, key: str) -> "Settings":
        return replace(self, data=self._known(key, self.data[key]) if self.has(key) else None)

    def values(self, key: str) -> list[Any]:
        value = self.child(key).data
        known = (self._known(key, item) for item in (value if isinstance(value, list) else [value]))
        return [item for item in known if item is not None]

    def texts(self, key: str, default: Sequence[str] = ()) -> list[str]:
        texts = [value for value in self.values(key) if isinstance(value, str)]
        is_extended = (
            any(isinstance(item, Computed) for item in self.data[key])
            if self.has(key) and isinstance(self.data[key], list)
            else False
        )
        return [*texts, *default] if is_extended or not texts else texts

    def regexes(self, key: str) -> list[str]:
        return [value.source for value in self.values(key) if isinstance(value, Regex)]

    def flag(self, key: str) -> bool:
        return self.has(key) and self.data[key] is True

    def place(self, key: str, start: str | None = None) -> str:
        """The folder that a setting names."""
        start = start or self.folder
        return join(start, self.texts(key, ["."])[0].replace("<rootDir>", ".")) or start

    def files(self, start: str, *keys: str) -> list[str]:
        """The modules of the repository that some settings name."""
        names = (name.replace("<rootDir>", ".") for key in keys for name in self.texts(key))
        return [path for name in names if (path := module_at(self.repository, join(start, name)))]

    def overlaid(self, data: object) -> "Settings":
        own = self.data if isinstance(self.data, dict) else {}
        return replace(self, data=own | data if isinstance(data, dict) else own)


def module_at(repository: Repository, stem: str | None) -> str | None:
    paths = [stem, *(f"{stem.removesuffix('.js')}.{extension}" for extension in EXTENSIONS)] if stem else []
    return next((path for path in paths if path in repository.files), None)
