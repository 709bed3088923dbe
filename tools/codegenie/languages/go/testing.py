"""Finds the tests of Go."""

import re
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository, relative

_IGNORED_BY_GO = re.compile(r"(?:^|/)(?:[_.]|testdata/)")


def find(repository: Repository) -> Iterator[Found]:
    for path in repository.with_extension("go"):
        if path.endswith("_test.go"):
            found = repository.run_by_build(path, "go", ("go",))
            if _IGNORED_BY_GO.search(relative(path, found.project) or path):
                continue
            tags = ",".join(repository.markers(path))  # A file with a build tag is left out without it.
            yield found._replace(command=f"go test -tags {tags} ./...") if tags else found
