"""Finds the tests of .NET."""

from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository


def find(repository: Repository) -> Iterator[Found]:
    for path, framework in repository.probe.stream(
        "dotnet_tests", concerns=lambda path: "test" in path.lower()
    ).items():
        yield repository.run_by_build(path, framework, ("dotnet", "msbuild"))
