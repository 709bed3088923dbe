"""The tests of Bats and Robot Framework, which are known by their extension and named to their runner one by one."""

import shlex
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository
from codegenie.sdk.paths import ROOT, folder_of
from codegenie_schemas.slices.test_inventory import Invocation


def find(repository: Repository) -> Iterator[Found]:
    for runner in ("bats", "robot"):
        paths = [path for path in repository.with_extension(runner) if not path.endswith("__init__.robot")]
        suite = shlex.join([runner, *sorted({f"./{folder_of(path)}" for path in paths})])
        for path in paths:
            yield Found(
                path, runner, ROOT, suite, invocation=Invocation(command=runner, runs_all_alone=False), argument=path
            )
