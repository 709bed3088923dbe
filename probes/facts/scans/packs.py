"""Rule packs: the built-in ones, and the user's. They are read here as data, and written anew for the tool."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from codegenie import sdk
from codegenie.indexes.weaknesses import category_of, cwes_in

T = TypeVar("T")

_SEVERITIES = {
    **dict.fromkeys(("critical", "high", "error"), "error"),
    **dict.fromkeys(("medium", "warning"), "warning"),
}


class RulesRejected(Exception):
    """The tool could not load the rules that it was given."""


class Rule(NamedTuple):
    id: str
    pack: str | None  # None for a built-in one.
    node: sdk.Node

    @property
    def is_on(self) -> bool:
        return (self.node["severity"].text or "").lower() != "off"

    def described(self) -> dict[str, Any]:
        """As `codegenie_schemas.scan.Rule` has it."""
        metadata = self.node["metadata"]
        cwe = cwes_in(metadata["cwe"].texts())
        return {
            "id": sdk.Identifier(self.id),
            "severity": _SEVERITIES.get((self.node["severity"].text or "").lower(), "info"),
            "message": " ".join((self.node["message"].text or "").split()),
            "category": category_of(cwe) or metadata["category"].text,
            "cwe": cwe,
            "pack": sdk.Identifier(self.pack) if self.pack else None,
        }


def _read_pack(file: sdk.SourceFile, pack: str | None, check: Callable[[sdk.Node], None]) -> list[Rule]:
    """A document is one rule, as ast-grep has it, or a list of `rules`, as semgrep does."""
    nodes = [
        node
        for document in file.yaml_documents()
        if document
        for node in (document["rules"].one_or_many() if "rules" in document else [document])
    ]
    for node in nodes:
        if not node["id"].text:
            raise sdk.InputError("A rule has no `id`, so no rule of this file was applied", node.line, "bad_rules")
    rules = [Rule(node["id"].text or "", pack, node) for node in nodes]
    for rule in rules:
        if rule.is_on:
            check(rule.node)
    return rules


class Packs:
    """`check` raises an `InputError` for a rule that must not reach the tool."""

    def __init__(self, shard: sdk.Shard, built_in: Path, check: Callable[[sdk.Node], None]) -> None:
        self._shard = shard
        self._built_in = [
            rule
            for path in sorted(built_in.glob("*.yaml"))
            for rule in _read_pack(sdk.SourceFile(path.name, "given", str(path)), None, check)
        ]
        self._users: dict[str, list[Rule]] = {}
        for file in sorted(shard.shared, key=lambda file: ("home", "", "rules").index(file.group)):
            with shard.reading(file):
                self._users[file.path] = _read_pack(file, file.path, check)

    @property
    def rejected(self) -> list[sdk.Identifier]:
        return [sdk.Identifier(file.path) for file in self._shard.shared if file.path not in self._users]

    @property
    def rules(self) -> list[Rule]:
        """Of packs that share an id, the first has it: the user's, the repository's, then the built-in ones."""
        owners: dict[str, str | None] = {}
        every = [*(rule for rules in self._users.values() for rule in rules), *self._built_in]
        return [rule for rule in every if owners.setdefault(rule.id, rule.pack) == rule.pack and rule.is_on]

    def applied(self, tool: str, scan: Callable[[list[Rule]], T]) -> T:
        """Scans with every rule. If the tool refuses, finds the packs at fault and scans without them."""
        try:
            return scan(self.rules)
        except RulesRejected:
            for pack, rules in list(self._users.items()):
                if not _accepts(scan, (rule for rule in rules if rule.is_on)):
                    del self._users[pack]
                    self._shard.warn("bad_rules", f"{tool} rejects a rule in it, so none of them was applied", pack)
        try:
            return scan(self.rules)
        except RulesRejected:
            raise sdk.ProbeFailure("tool_failed", f"{tool} fails on the built-in rules") from None


def _accepts(scan: Callable[[list[Rule]], object], rules: Iterable[Rule]) -> bool:
    try:
        if chosen := list(rules):
            scan(chosen)
    except RulesRejected:
        return False
    return True
