"""Finds the tests that Bazel's targets run, in any language."""

import re
from collections.abc import Container, Iterator

from codegenie import sdk
from codegenie.languages.repository import Found
from codegenie.sdk.paths import name_of
from codegenie_schemas.slices.bazel_graph import BazelGraph

_HEADERS = (".h", ".hh", ".hpp", ".inc")
_NAMED_AS_A_TEST = re.compile(r"test|spec|bench", re.IGNORECASE)


def find(probe: sdk.Probe, known: Container[str]) -> Iterator[Found]:
    """Those that are not `known` already. A target's other sources are taken for helpers, if some are named as tests."""
    graph, found = probe.facts_of("bazel_graph", BazelGraph), {}
    for target in graph.targets if graph else ():
        code = [path for path in target.test_sources if not path.endswith(_HEADERS)]
        for path in [path for path in code if _NAMED_AS_A_TEST.search(name_of(path))] or code:
            if path not in known:
                found[path] = Found(path, "bazel", target.module, "bazel test //...")
    return iter(found.values())
