"""From files to the Bazel targets that list them or that they define, and on to the targets that need those."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from codegenie.query.basis import Basis
from codegenie.query.graph import Edge
from codegenie.query.impact.code import is_gone
from codegenie.query.impact.layout import Layout
from codegenie.query.impact.nodes import Edges, Node, file_node
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.store.index import Index


class BazelTarget(NamedTuple):
    label: str
    rule: str
    path: str
    module: str
    test: bool
    manual: bool
    exact: bool


class Targets:
    """Each goes by its id: its label, after its module's folder if that is not the root."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self.by_id = {name: BazelTarget(*rest) for name, *rest in index.rows("SELECT * FROM targets")}
        self.modules = set(index.column("SELECT module FROM module_inputs"))
        build_files = index.column("SELECT build_file FROM build_files")
        self._build_files = {path.rpartition("/")[0] or ".": path for path in build_files}

    def listing(self, file: str) -> list[str]:
        return self._index.column("SELECT target FROM target_sources WHERE file = ?", file) if self.by_id else []

    def defined_by(self, file: str) -> list[str]:
        sql = "SELECT id FROM build_files JOIN targets ON path = build_file WHERE input = ?"
        return self._index.column(sql, file) if self.by_id else []

    def governed_by(self, file_or_target: str) -> Iterator[str]:
        modules = self._index.column("SELECT module FROM module_inputs WHERE input = ?", file_or_target)
        if file_or_target.endswith("MODULE.bazel.lock"):  # Bazel writes it, so no gather lists it.
            modules.append(file_or_target.rpartition("/")[0] or ".")
        return (name for name, target in self.by_id.items() if target.module in modules) if modules else iter(())

    def around(self, file: str) -> list[str]:
        """Those of the package that holds it."""
        build_file = next(filter(None, map(self._build_files.get, with_folders(file))), None)
        return self.defined_by(build_file) if build_file else []

    def needing(self, target: str) -> list[str]:
        return self._index.column("SELECT target FROM target_needs WHERE needed = ?", target)

    def test_code(self, target: str) -> list[str]:
        return self._index.column("SELECT file FROM target_sources WHERE target = ? AND is_test_code", target)

    def running(self, test: str) -> list[str]:
        """The test targets whose own code it is."""
        sql = "SELECT target FROM target_sources WHERE file = ? AND is_test_code"
        return self._index.column(sql, test) if self.by_id else []

    def explains(self, file: str) -> bool:
        return bool(self.by_id and (self.listing(file) or self.defined_by(file) or any(self.governed_by(file))))


class TargetRule:
    def __init__(self, snapshot: Snapshot, changed: Collection[str]) -> None:
        self._snapshot, self._changed = snapshot, changed
        self._targets, self._tests = snapshot.index.view(Targets), snapshot.index.view(Layout).tests

    def _edge(self, name: str, reason: str) -> Edge[Node]:
        target = self._targets.by_id[name]
        return Edge(Node("target", name, target.path), reason if target.exact else f"{reason}, or may", "target")

    def _from_change(self, file: str) -> Edges:
        """Bazel gives a target only what it declares, so imports add nothing to this."""
        targets = self._targets
        yield from (self._edge(name, f"{name} lists {file}") for name in targets.listing(file))
        yield from (self._edge(name, f"{file} defines {name}") for name in targets.defined_by(file))
        yield from (self._edge(name, f"{file} sets how {name} is built") for name in targets.governed_by(file))
        if is_gone(self._snapshot, file):
            yield from (self._edge(name, f"{name} may have listed {file}") for name in targets.around(file))

    def _from_target(self, name: str) -> Edges:
        yield from (self._edge(other, f"{other} needs {name}") for other in self._targets.needing(name))
        yield from (self._edge(other, f"{name} sets how {other} is built") for other in self._targets.governed_by(name))
        for test in filter(self._tests.__contains__, self._targets.test_code(name)):
            yield Edge(file_node(test), f"{name} runs {test}", "target")

    def follow(self, node: Node) -> Edges:
        if node.kind == "target":
            return self._from_target(node.name)
        return self._from_change(node.path) if node.kind == "file" and node.path in self._changed else ()


def heed_targets(snapshot: Snapshot, basis: Basis) -> Basis:
    if snapshot.index.note("bazel_unread"):
        return basis.gap("probe_missing", ".", "this context holds no graph of Bazel's targets: gather again")
    return basis.uses("bazel_graph").index("bazel") if snapshot.index.view(Targets).modules else basis
