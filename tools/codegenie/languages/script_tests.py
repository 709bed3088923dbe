"""The tests that are written in no language with imports: those of Bats, Robot Framework, Gherkin and notebooks."""

import shlex
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository, relative
from codegenie.sdk.paths import ROOT, folder_of
from codegenie_schemas.slices.test_inventory import Invocation

WITHOUT_IMPORTS = ("bats", "robot", "behave", "cucumber", "notebook")
# An ecosystem, the dependency that shows the runner, the files' extension, the framework, and its command.
_BY_DEPENDENCY = (
    ("pypi", "behave", "feature", "behave", "behave"),
    ("npm", "@cucumber/cucumber", "feature", "cucumber", "npx cucumber-js"),
    ("gem", "cucumber", "feature", "cucumber", "bundle exec cucumber"),
    ("pypi", "nbmake", "ipynb", "notebook", "python -m pytest --nbmake"),
    ("pypi", "nbval", "ipynb", "notebook", "python -m pytest --nbval-lax"),
)


def _by_dependency(repository: Repository) -> Iterator[Found]:
    for ecosystem, runner, extension, framework, command in _BY_DEPENDENCY:
        for manifest in repository.manifests(ecosystem):
            if any(dependency.name == runner for dependency in manifest.dependencies):
                for path in repository.with_extension(extension):
                    if inner := relative(path, manifest.folder):
                        found = Found(path, framework, manifest.folder, command)
                        yield found._replace(invocation=Invocation(command=command), argument=inner)


def find(repository: Repository) -> Iterator[Found]:
    yield from {found.path: found for found in _by_dependency(repository)}.values()
    for runner in ("bats", "robot"):
        paths = [path for path in repository.with_extension(runner) if not path.endswith("__init__.robot")]
        suite = shlex.join([runner, *sorted({f"./{folder_of(path)}" for path in paths})])
        invocation = Invocation(command=runner, runs_all_alone=False)
        yield from (Found(path, runner, ROOT, suite, invocation=invocation, argument=path) for path in paths)
