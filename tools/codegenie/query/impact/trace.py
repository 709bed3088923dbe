"""Follows a change through the graph, and says which gaps touch that walk."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import filterfalse

from codegenie.query.basis import Basis
from codegenie.query.graph import Edge, Walk
from codegenie.query.impact import unread
from codegenie.query.impact.code import CodeRule
from codegenie.query.impact.coverage import CoverageRule
from codegenie.query.impact.delivery import DeliveryRule, heed_unknown_images
from codegenie.query.impact.jobs import JobRule, heed_other_repositories
from codegenie.query.impact.layout import Layout
from codegenie.query.impact.nodes import Edges, Kind, Node, Rule, file_node
from codegenie.query.impact.packages import PackageRule, is_unread
from codegenie.query.impact.references import ReferenceRule
from codegenie.query.impact.routes import RouteRule
from codegenie.query.impact.targets import TargetRule, Targets, heed_targets
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.sdk.paths import folder_of
from codegenie.syntax.languages import ecosystem_of, family_of, language_of
from codegenie.syntax.roles import is_among_tests

_TESTED_WITH = {"hcl": (".tf", ".tfvars"), "sh": (".sh", ".bash"), "yaml": (".yaml", ".tpl")}


def _is_not_source(path: str) -> bool:
    language = language_of(path)
    return not (language and language.kind == "programming")


def _identity(node: Node) -> tuple[str | None, ...]:
    """A workload is one for each environment, however many files define it."""
    return (node.name, node.context, node.variant) if node.kind == "workload" else (node.name, node.path)


class Impact:
    """With `to_production` it goes on past the tests, to images, workloads and CI jobs."""

    def __init__(
        self, snapshot: Snapshot, changed: Sequence[str], *, to_production: bool, since: str | None = None
    ) -> None:
        self.snapshot, self.layout = snapshot, snapshot.index.view(Layout)
        self.changed = dict.fromkeys(changed).keys()
        self.targets = snapshot.index.view(Targets)
        self._to_production = to_production
        self._code = CodeRule(snapshot, self.changed)
        self._references = ReferenceRule(snapshot, lambda file: any(self._code.exact_edges(file)))
        widening = PackageRule(snapshot, self.changed, self._is_explained, self._is_named, since)
        self._rules: list[Rule] = [self._code, self._references, widening]
        if self.targets.by_id:
            self._rules.append(TargetRule(snapshot, self.changed))
        if to_production:
            self._rules += [rule(snapshot, self.changed) for rule in (CoverageRule, RouteRule, DeliveryRule, JobRule)]
        self.walk = Walk((Edge(file_node(file), f"{file} changed") for file in changed), self._follow)

    def _follow(self, node: Node) -> Edges:
        return (edge for rule in self._rules for edge in rule.follow(node))

    def _is_ruled_out(self, node: Node) -> bool:
        """What Bazel builds can use only what it declares, so a guess at more does not count."""
        if node.kind != "file" or self.walk.steps[node].evidence not in ("package", "service"):
            return False
        return bool(self.targets.listing(node.path))

    def _is_explained(self, file: str) -> bool:
        return any(self._code.exact_edges(file)) or self._references.explains(file) or self.targets.explains(file)

    def _is_named(self, file: str) -> bool:
        return any(self._references.users_of(file))

    @cached_property
    def _by_kind(self) -> dict[str, list[Node]]:
        found: dict[str, dict[tuple[str | None, ...], Node]] = {}
        for node in sorted(filterfalse(self._is_ruled_out, self.walk.steps), key=lambda node: node.is_unchanged):
            kind = "test" if node.kind == "file" and node.path in self.layout.tests else node.kind
            found.setdefault(kind, {}).setdefault(_identity(node), node)
        return {kind: list(nodes.values()) for kind, nodes in found.items()}

    def of(self, *kinds: Kind) -> list[Node]:
        """The most exact and nearest first. An image that is built in several contexts is given once."""
        return [node for kind in kinds for node in self._by_kind.get(kind, ())]

    @cached_property
    def _families(self) -> set[str | None]:
        return {family_of(node.path) for node in self.of("file", "test")}

    def _could_lead_here(self, path: str) -> bool:
        """Whether a change to this file since the gather could add an edge into the walk, or a test."""
        role = self.layout.role_of(path)
        if role in ("document", "delivery"):
            return False
        if file_node(path) in self.walk.steps and role in ("source", "test", "data"):
            # All that follows from it is in already. But it may be a test now, and not have been one.
            return role == "source" and (is_among_tests(path) or "test" in path.lower() or path.endswith(".rs"))
        if any(map(_is_not_source, self.changed)):
            return True  # Any code may have come to name that.
        return family_of(path) in self._families or (role in ("manifest", "build") and self._shares_ecosystem(path))

    def _shares_ecosystem(self, path: str) -> bool:
        ecosystem = self.layout.ecosystem_of(path)
        return ecosystem is None or ecosystem in {self.layout.ecosystem_of(file) for file in self.changed}

    def _is_near(self, path: str) -> bool:
        """Whether losing this file, a setting of some tool, could hide part of the walk."""
        return self._shares_ecosystem(path) or any(map(_is_not_source, self.changed))

    def basis(self) -> Basis:
        basis = Basis(self.snapshot)
        rest = basis.uses if self._to_production else basis.needs
        # A source file that was not read is no loss here, since the walk takes it to import anything.
        rest(
            "import_graph",
            where=self._could_lead_here,
            losses=lambda path: _is_not_source(path) and self._is_near(path),
        )
        basis.uses("file_references", where=self._could_lead_here, losses=self._is_near)
        rest("test_inventory", where=self._could_lead_here, losses=self._is_near)
        if any(node.kind in ("all_code", "all_tests") for node in self.walk.steps) or self._to_production:
            basis.uses("dep_graph", "manifests", where=self._is_near)
        heed_targets(self.snapshot, basis)
        self._heed_computed_runner_settings(basis)
        unread.TESTS.heed(self.snapshot, basis, self._may_be_tested_by)
        unread.heed_stories(self.snapshot, basis, (node.path for node in self.of("file")))
        for node in self.of("file", "test"):
            if self.targets.listing(node.path):
                continue
            if is_unread(self.snapshot, node.path) and (node.path in self.changed or self._may_be_a_test(node.path)):
                language = language_of(node.path)
                basis.gap("language_not_read", node.path, f"imports are not read in {language and language.name}: {{}}")
        if target := self.snapshot.index.envelope.get("target"):
            basis.gap(
                "outside_target", target["path"], f"what lies outside the target {target['name']} is not followed"
            )
        return self._with_delivery(basis) if self._to_production else basis

    def _heed_computed_runner_settings(self, basis: Basis) -> None:
        """They may make a test, or a setup file, of any affected script that nothing is known to load."""
        for warning in self.snapshot.index.envelope["probes"].get("test_inventory", {}).get("warnings", ()):
            if warning["code"] == "dynamic_config":
                package = self.layout.package_of(warning["path"])
                near = (node.path for node in self.of("file") if self.layout.package_of(node.path) == package)
                if any(ecosystem_of(file) == "npm" and not self._is_explained(file) for file in near):
                    sentence = "which files the test runner loads is computed in {}"
                    basis.gap("dynamic_config", warning["path"], sentence, warning["line"])

    def _may_be_tested_by(self, script: str) -> bool:
        """A test that is in no known suite, of scripts or of delivery files beside it."""
        project = re.sub(r"(?:^|/)tests?/.*|(?:^|/)[^/]*$", "", script) or "."
        subjects = (path for path in self.changed if path.endswith(_TESTED_WITH[script.rpartition(".")[2]]))
        is_bazels = bool(self.targets.listing(script))
        return not is_bazels and any(project in with_folders(path) for path in subjects)

    def _may_be_a_test(self, path: str) -> bool:
        return is_among_tests(path) and path not in self.layout.tests

    def _with_delivery(self, basis: Basis) -> Basis:
        basis.uses("dockerfile", "ci").uses(
            "delivery_graph", where=lambda path: path.endswith(("ignore", ".sh", "akefile"))
        )
        is_shipped = bool(self.of("image", "workload"))
        basis.uses("deployment", losses=lambda path: is_shipped or path in self.changed)
        if self.of("workload"):
            basis.uses("service_topology")
        heed_unknown_images(self.snapshot, basis, self.walk.steps)
        heed_other_repositories(self.snapshot, basis)
        unread.PIPELINES.heed(self.snapshot, basis)
        shipped = [node.path for node in self.of("file") if self.layout.role_of(node.path) != "document"]
        folders = {folder for path in shipped if not is_among_tests(path) for folder in with_folders(path)}
        unread.DEPLOYERS.heed(self.snapshot, basis, lambda path: folder_of(path) in folders)
        for warning in self.snapshot.index.envelope["probes"].get("deployment", {}).get("warnings", ()):
            # A template names its code by a path, which may lead anywhere.
            if warning["code"] == unread.DEPLOYERS.code and folders:
                basis.gap(unread.DEPLOYERS.code, warning["path"], unread.DEPLOYERS.sentence)
        return basis
