"""The filter action: writes the facts that a group of targets needs. If they stay the same, nothing after it reruns."""

import sys
from itertools import pairwise
from pathlib import Path
from typing import NotRequired

from codegenie.aggregate.folder import write_files
from codegenie.sdk.output import to_json
from codegenie.targets.encoding import Encoder
from codegenie.targets.scope import Repository, Scope, UnknownPackage
from codegenie.targets.shares import FactsSpec, Share
from codegenie_schemas.slices.bazel_graph import BazelGraph
from codegenie_schemas.slices.dep_graph import DepGraphFacts
from codegenie_schemas.slices.import_graph import ImportGraph
from codegenie_schemas.slices.ownership import OwnershipFacts


class Spec(FactsSpec):
    """It names a Bazel target, or a package, or else stands for all packages."""

    outputs: list[str]
    all_packages: bool
    package: NotRequired[str]
    label: NotRequired[str]
    folder: NotRequired[str]
    sources: NotRequired[list[str]]
    dependencies: NotRequired[dict[str, list[str]]]


def _scopes(spec: Spec, repository: Repository) -> list[Scope]:
    if "label" in spec:
        return [repository.scope_of_label(spec["label"], spec["folder"], spec["sources"], spec["dependencies"])]
    wanted = sorted(repository.packages) if spec["all_packages"] else [spec["package"]]
    try:
        return list(map(repository.scope_of_package, wanted))
    except UnknownPackage as error:
        sys.exit(f"error: {error}")


def _group_files(whole: Share, scopes: list[Scope], encoder: Encoder) -> dict[str, bytes]:
    """Most paths are in many scopes, so each is written once and then numbered."""
    paths = frozenset[str]().union(*(scope.paths for scope in scopes))
    numbers = {path: number for number, path in enumerate(sorted(paths))}
    targets = [
        (scope.target.model_dump(mode="json"), sorted(map(numbers.__getitem__, scope.paths))) for scope in scopes
    ]
    listing = {"scopes": to_json({"paths": list(numbers), "targets": targets})}
    return listing | dict(whole.within(paths).files(encoder)) if scopes else listing


def run(spec: Spec) -> None:
    whole = Share.read(spec, with_parts=not spec["all_packages"])
    graph, imports = whole.facts_of(DepGraphFacts), whole.facts_of(ImportGraph)
    repository = Repository(whole.names, graph, imports, whole.facts_of(OwnershipFacts), whole.facts_of(BazelGraph))
    scopes, groups = _scopes(spec, repository), len(spec["outputs"])
    encoder = Encoder()
    # Neighbours need much the same packages, so their group's facts are few, and an edit reaches few groups.
    bounds = pairwise(len(scopes) * number // groups for number in range(groups + 1))
    for output, (start, end) in zip(spec["outputs"], bounds, strict=True):
        write_files(Path(output), _group_files(whole, scopes[start:end], encoder))
