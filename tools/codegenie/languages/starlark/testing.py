"""Finds the `.bzl` files that hold tests of rules."""

from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository


def find(repository: Repository) -> Iterator[Found]:
    for path in repository.with_extension("bzl"):
        for framework in repository.markers(path)[:1]:
            yield repository.run_by_build(path, framework, ("bazel",))
