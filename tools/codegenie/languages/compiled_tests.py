"""Finds the tests of Go, the JVM, Rust and .NET, where the build tool runs them."""

import re
from collections.abc import Iterator

from codegenie import sdk
from codegenie.languages.repository import Found, Repository, relative

_IGNORED_BY_GO = re.compile(r"(?:^|/)(?:[_.]|testdata/)")
_JVM_FRAMEWORKS = ("kotest", "testng", "junit", "kotlin-test")
_JVM_TOOLS = ("maven", "gradle", "sbt", "bazel")
_NOT_JVM_TESTS = re.compile(r"(?:^|/)src/(?:main|testFixtures|\w*Main|\w+/resources)/")
_SCRIPTED_JVM_TEST = re.compile(
    r"(?:^|/)src/(?:it|test|\w+Test)/(?:groovy|scala)/(?:.*/)?(?!Abstract|Base)\w+(?:Spec|Suite|Tests?)\.\w+$"
)
_FAILSAFE_NAME = re.compile(r"IT[A-Z][a-z]\w*|\w*[a-z0-9]IT(?:Case)?")
_CARGO_TEST = re.compile(r"tests/[^/]+(?:\.rs|/main\.rs)")


def go(repository: Repository) -> Iterator[Found]:
    for path in repository.with_extension("go"):
        if path.endswith("_test.go"):
            found = repository.run_by_build(path, "go", ("go",))
            if _IGNORED_BY_GO.search(relative(path, found.project) or path):
                continue
            tags = ",".join(repository.markers(path))  # A file with a build tag is left out without it.
            yield found._replace(command=f"go test -tags {tags} ./...") if tags else found


def jvm(repository: Repository) -> Iterator[Found]:
    for path in repository.with_extension("java", "kt"):
        markers = repository.markers(path)
        if "cases" in markers and not _NOT_JVM_TESTS.search(path):
            framework = next((name for name in _JVM_FRAMEWORKS if name in markers), "junit")
            found = repository.run_by_build(path, framework, _JVM_TOOLS)
            if _FAILSAFE_NAME.fullmatch(sdk.name_of(path).partition(".")[0]):
                command = found.command and re.sub(r"(mvnw?\b.* )test\b", r"\1verify", found.command)
                found = found._replace(kind="integration", command=command)
            yield found
    # These are not parsed, so their place and name decide.
    for path in filter(_SCRIPTED_JVM_TEST.search, repository.with_extension("groovy", "scala")):
        yield repository.run_by_build(path, "spock" if path.endswith("Spec.groovy") else "unknown", _JVM_TOOLS)


def _cargo_targets(repository: Repository) -> Iterator[str]:
    """Each crate's test targets, which need no `#[test]` if they bring their own harness."""
    for file in repository.inputs(r"Cargo\.toml"):
        with repository.probe.reading(file):
            manifest = file.toml()
            for target in manifest["test"].elements():
                yield sdk.join(file.folder, target["path"].text or f"tests/{target['name'].text}.rs") or ""
            if manifest["package"] and manifest["package"]["autotests"].boolean is not False:
                paths = repository.under(sdk.join(file.folder, "tests") or "")
                yield from (path for path in paths if _CARGO_TEST.fullmatch(relative(path, file.folder) or ""))


def rust(repository: Repository) -> Iterator[Found]:
    targets = set(_cargo_targets(repository))
    for path in repository.with_extension("rs"):
        if path in targets or "cases" in repository.markers(path):
            found = repository.run_by_build(path, "cargo", ("cargo",))
            inner = relative(path, found.project) or path
            if path in targets or inner.startswith("tests/"):
                yield found._replace(kind="integration")
            else:
                yield found._replace(inline=not re.search(r"(?:^|[/_])tests?(?:/|\.rs$)", inner))


def dotnet(repository: Repository) -> Iterator[Found]:
    for path, framework in repository.probe.stream(
        "dotnet_tests", concerns=lambda path: "test" in path.lower()
    ).items():
        yield repository.run_by_build(path, framework, ("dotnet", "msbuild"))
