"""Finds the tests of Rust."""

import re
import shlex
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import folder_of, join
from codegenie_schemas.slices.test_inventory import Invocation

_CARGO_TEST = re.compile(r"tests/([^/]+?)(?:\.rs|/main\.rs)")


class _Target(NamedTuple):
    name: str
    features: list[str]  # Without them Cargo passes over it.


def _cargo_targets(repository: Repository) -> Iterator[tuple[str, _Target]]:
    """Each crate's test targets, which need no `#[test]` if they bring their own harness. Declared ones come last."""
    for file in repository.inputs(r"Cargo\.toml"):
        with repository.probe.reading(file):
            manifest = file.toml()
            if manifest["package"] and manifest["package"]["autotests"].boolean is not False:
                for path in repository.under(join(file.folder, "tests") or ""):
                    if found := _CARGO_TEST.fullmatch(relative(path, file.folder) or ""):
                        yield path, _Target(found[1], [])
            for target in manifest["test"].elements():
                name = target["name"].text or ""
                for path in target["path"].texts() or [f"tests/{name}.rs", f"tests/{name}/main.rs"]:
                    yield join(file.folder, path) or "", _Target(name, target["required-features"].texts())


def _invocation(features: Iterable[str]) -> Invocation:
    wanted = ",".join(sorted(set(features)))
    command = f"cargo test --features {shlex.quote(wanted)}" if wanted else "cargo test"
    return Invocation(command=command, before=" --test ", between=" --test ")


def find(repository: Repository) -> Iterator[Found]:
    targets = dict(_cargo_targets(repository))
    for path in repository.with_extension("rs"):
        markers = repository.markers(path)
        if path in targets or "cases" in markers:
            found = repository.run_by_build(path, "cargo", ("cargo",))
            inner = relative(path, found.project) or path
            target = targets.get(path) or targets.get(f"{folder_of(path)}/main.rs")
            features = [marker.removeprefix("feature:") for marker in markers if marker.startswith("feature:")]
            if found.command:
                invocation = _invocation([*features, *(target.features if target else ())])
                found = found._replace(invocation=invocation, argument=target.name if target else None)
            if path in targets or inner.startswith("tests/"):
                yield found._replace(kind="integration")
            else:
                yield found._replace(inline=not re.search(r"(?:^|[/_])tests?(?:/|\.rs$)", inner))
