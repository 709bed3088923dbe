"""The tests that are written in no language with imports: those of Bats, Robot Framework and the Gherkin runners."""

import shlex
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import ROOT, folder_of
from codegenie_schemas.slices.test_inventory import Invocation

WITHOUT_IMPORTS = ("bats", "robot", "behave", "cucumber")
# An ecosystem, the dependency that shows the runner, the framework, and its command.
_GHERKIN = (
    ("pypi", "behave", "behave", "behave"),
    ("npm", "@cucumber/cucumber", "cucumber", "npx cucumber-js"),
    ("gem", "cucumber", "cucumber", "bundle exec cucumber"),
)


def _features(repository: Repository) -> Iterator[Found]:
    for ecosystem, runner, framework, command in _GHERKIN:
        for manifest in repository.manifests(ecosystem):
            if any(dependency.name == runner for dependency in manifest.dependencies):
                for path in repository.with_extension("feature"):
                    if inner := relative(path, manifest.folder):
                        found = Found(path, framework, manifest.folder, command)
                        yield found._replace(invocation=Invocation(command=command), argument=inner)


def find(repository: Repository) -> Iterator[Found]:
    yield from {found.path: found for found in _features(repository)}.values()
    for runner in ("bats", "robot"):
        paths = [path for path in repository.with_extension(runner) if not path.endswith("__init__.robot")]
        suite = shlex.join([runner, *sorted({f"./{folder_of(path)}" for path in paths})])
        invocation = Invocation(command=runner, runs_all_alone=False)
        yield from (Found(path, runner, ROOT, suite, invocation=invocation, argument=path) for path in paths)
