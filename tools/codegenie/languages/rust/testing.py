"""Finds the tests of Rust."""

import re
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import join

_CARGO_TEST = re.compile(r"tests/[^/]+(?:\.rs|/main\.rs)")


def _cargo_targets(repository: Repository) -> Iterator[str]:
    """Each crate's test targets, which need no `#[test]` if they bring their own harness."""
    for file in repository.inputs(r"Cargo\.toml"):
        with repository.probe.reading(file):
            manifest = file.toml()
            for target in manifest["test"].elements():
                yield join(file.folder, target["path"].text or f"tests/{target['name'].text}.rs") or ""
            if manifest["package"] and manifest["package"]["autotests"].boolean is not False:
                paths = repository.under(join(file.folder, "tests") or "")
                yield from (path for path in paths if _CARGO_TEST.fullmatch(relative(path, file.folder) or ""))


def find(repository: Repository) -> Iterator[Found]:
    targets = set(_cargo_targets(repository))
    for path in repository.with_extension("rs"):
        if path in targets or "cases" in repository.markers(path):
            found = repository.run_by_build(path, "cargo", ("cargo",))
            inner = relative(path, found.project) or path
            if path in targets or inner.startswith("tests/"):
                yield found._replace(kind="integration")
            else:
                yield found._replace(inline=not re.search(r"(?:^|[/_])tests?(?:/|\.rs$)", inner))
