"""Finds the tests of C and C++: by their frameworks' macros, or as programs that are named like tests."""

import re
from collections.abc import Iterator

from codegenie.languages.repository import Found, Repository
from codegenie.syntax.languages import extensions_of

_TEST_NAME = re.compile(r"(?:^|/)(?:tests?/(?:.*/)?[^/]+|test[_-][^/]+|[^/]+[_-](?:unit)?tests?\.\w+)$")


def find(repository: Repository) -> Iterator[Found]:
    for path in repository.with_extension(*(extension[1:] for extension in extensions_of("c", "cpp", "cuda"))):
        for marker in repository.markers(path):
            if marker != "main" or _TEST_NAME.search(path):
                framework = "unknown" if marker == "main" else marker
                yield repository.run_by_build(path, framework, ("bazel", "cmake", "meson", "make"))
