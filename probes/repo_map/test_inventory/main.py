"""Reports the test files, the framework that runs each, and how."""

import re
from collections import defaultdict

from codegenie import sdk
from codegenie.languages import bazel_tests, script_tests
from codegenie.languages.parts import parts_named
from codegenie.languages.repository import Found, Repository
from codegenie.sdk.paths import name_of
from codegenie_schemas.slices.test_inventory import CoverageFile, InventoriedFile, InventoryFacts, Kind, Suite

_KINDS: tuple[Kind, ...] = ("smoke", "e2e", "integration")
# The word ends a name, but for the likes of "tests": `smoke_test.go` and `tests/smoke/` count, `smoke-alarm/` does not.
_KIND_IN_PATH = {
    kind: re.compile(rf"(?:(?<![A-Za-z])|(?=[A-Z]))(?i:{words})(?i:[-_]?(?:tests?|specs?))?(?:[./]|$)")
    for kind, words in zip(_KINDS, ("smoke", "e2e|end[-_]?to[-_]?end", "integration|integ"), strict=True)
}
_COVERAGE_REPORT = re.compile(
    r"lcov\.info|.*\.lcov|coverage(?:-final)?\.(?:xml|json|out)|.*cobertura.*\.xml|jacoco(?:TestReport)?\.xml|cover\.out|\.coverage"
)
_COVERAGE_CONFIG = re.compile(
    r"\.coveragerc|\.?codecov\.ya?ml|\.(?:nyc|c8)rc(?:\.\w+)?|nyc\.config\.c?js|\.simplecov|\.?tarpaulin\.toml|\.coveralls\.yml"
)


def _kind(found: Found, repository: Repository) -> Kind:
    tags = repository.markers(found.path)
    return next((kind for kind in _KINDS if kind in tags or _KIND_IN_PATH[kind].search(found.path)), found.kind)


def _suite(tests: list[Found]) -> Suite:
    commands = [test.command for test in tests]
    return Suite(
        path=tests[0].project,
        framework=tests[0].framework,
        configs=sorted({config for test in tests for config in test.configs}),
        command=max(dict.fromkeys(commands), key=commands.count),
        setup_files=sorted({file for test in tests for file in test.setup_files}),
    )


def _coverage_files(names: list[str]) -> list[CoverageFile]:
    return [
        CoverageFile(path=path, kind="config" if _COVERAGE_CONFIG.fullmatch(name) else "report")
        for path in names
        if _COVERAGE_CONFIG.fullmatch(name := name_of(path)) or _COVERAGE_REPORT.fullmatch(name)
    ]


def gather(probe: sdk.Probe) -> InventoryFacts | sdk.Skip:
    repository = Repository(probe)
    if not repository.names:
        return sdk.Skip()
    tests: list[Found] = [found for part in parts_named("testing", repository.names) for found in part.find(repository)]
    tests += script_tests.find(repository)
    tests += bazel_tests.find(probe, {test.path for test in tests})
    tests.sort(key=lambda found: found.path)
    groups: dict[tuple[str, str], list[Found]] = defaultdict(list)
    for test in tests:
        groups[test.project, test.framework].append(test)
    suites = {key: _suite(groups[key]) for key in sorted(groups)}
    invocations = {
        invocation: number
        for number, invocation in enumerate(dict.fromkeys(filter(None, (test.invocation for test in tests))))
    }
    test_files = [
        InventoriedFile(
            path=test.path,
            framework=test.framework,
            kind=_kind(test, repository),
            project=test.project,
            command=None if test.command == suites[test.project, test.framework].command else test.command,
            inline=test.inline,
            invocation=invocations[test.invocation] if test.invocation else None,
            argument=test.argument,
        )
        for test in tests
    ]
    return InventoryFacts(
        invocations=list(invocations),
        test_files=test_files,
        suites=list(suites.values()),
        coverage_files=_coverage_files(repository.names),
    )


if __name__ == "__main__":
    sdk.run(gather)
