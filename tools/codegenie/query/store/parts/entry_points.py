"""Finds the files at which the repository's programs start."""

import re
from collections.abc import Iterator

from codegenie.query.store.raw import RawFiles
from codegenie.sdk.paths import join
from codegenie.syntax.roles import is_among_tests, role_by_name
from codegenie_schemas.slices.entrypoint import EntrypointFacts, RepositoryFile, ShellScript
from codegenie_schemas.slices.manifests import ManifestFacts

_BY_CONVENTION = re.compile(
    r"(?:^|/)(?:main\.go|src/main\.rs|src/bin/\w+\.rs|__main__\.py|manage\.py|[aw]sgi\.py|Program\.cs|config\.ru"
    r"|src/main/.*Application\.(?:java|kt))$"
)
_STARTING_SCRIPTS = ("start", "serve", "dev")
_FUNCTION = re.compile(r"([\w.]+):[\w.]+")


def _declared(raw: RawFiles, paths: dict[str, bool]) -> Iterator[tuple[str, str]]:
    starts, manifests = raw.facts(EntrypointFacts), raw.facts(ManifestFacts)
    for entrypoint in starts.entrypoints if starts else ():
        if isinstance(entrypoint.starts, ShellScript | RepositoryFile):
            yield entrypoint.starts.path, f"started by {entrypoint.path}"
    for manifest in manifests.manifests if manifests else ():
        for name, command in manifest.scripts.items():
            words = command.split() if name in _STARTING_SCRIPTS else []
            if function := _FUNCTION.fullmatch(command):
                words = [f"{folder}{function[1].replace('.', '/')}.py" for folder in ("", "src/")]
            for path in (join(manifest.folder, word) for word in words):
                if path and path in paths and role_by_name(path) == "source" and "config" not in path:
                    yield path, f"the script {name}"


def entry_points(raw: RawFiles) -> dict[str, str]:
    """Each with what shows that it is one. Those that something declares come first."""
    paths = raw.paths()
    found = dict(reversed(list(_declared(raw, paths))))
    usual = (path for path in paths if _BY_CONVENTION.search(path) and path not in found)
    ordered = [*sorted(found.items()), *((path, "by its name") for path in sorted(usual))]
    return {path: why for path, why in ordered if not is_among_tests(path)}
