"""Runs ast-grep on one shard."""

import json
import re
from pathlib import Path
from typing import Any

from codegenie import sdk
from probes.facts.scans.coverage import Coverage, Match, number, pattern_result, staged_path
from probes.facts.scans.languages import Languages
from probes.facts.scans.packs import Packs, Rule, RulesRejected

_NO_IGNORE = [f"--no-ignore={kind}" for kind in ("hidden", "dot", "exclude", "global", "parent", "vcs")]
_KEPT_KEYS = ("rule", "constraints", "utils", "files", "ignores")
_BAD_RULE = 8
_INSPECTED = re.compile(r"(?ms)^sg: entity\|file\|(.+?): (?:language=\w+,appliedRuleCount=(\d+)|skipped=(\w+))$")


def _check(rule: sdk.Node) -> None:
    if not rule["language"].texts():
        raise sdk.InputError("A rule has no `language`, so no rule of this file was applied", rule.line, "bad_rules")


def _run(tool: sdk.Tool, tree: sdk.Tree, rules: list[Rule]) -> tuple[list[Match], set[str]]:
    if not rules:
        return [], set()
    by_id = {
        f"r{n}-{language}": (rule, language)
        for n, rule in enumerate(rules)
        for language in rule.node["language"].texts()
    }
    bodies = [
        {"id": name, "language": language} | {key: rule.node[key].value for key in _KEPT_KEYS if rule.node[key]}
        for name, (rule, language) in by_id.items()
    ]
    text = "\n---\n".join(json.dumps(body, ensure_ascii=False) for body in bodies)
    (tree.scratch / "rules.yaml").write_text(text, "utf-8", "replace")
    # Its own project file, or it would look for one in the tree and above it. One can load native code.
    (tree.root / "sgconfig.yml").write_text("ruleDirs: []\n")
    options = ["--config=sgconfig.yml", f"--rule={tree.scratch / 'rules.yaml'}", "--json=stream", "--inspect=entity"]
    output = tool.run(["scan", *options, *_NO_IGNORE, "."], cwd=tree.root, ok=(0, _BAD_RULE))
    if output.exit_code == _BAD_RULE:
        raise RulesRejected
    staged = set(tree.paths)
    with sdk.understanding(tool.name):
        if "scannedFileCount=" not in output.stderr:
            raise ValueError
        found = [match for match in output.json_lines() if match["file"] != "sgconfig.yml"]
        matches = [_match(match, staged, by_id[match["ruleId"]][0]) for match in found]
    inspected = _INSPECTED.findall(output.stderr)
    return matches, {
        path for path, applied, skipped in inspected if int(applied or 0) or skipped == "emptyFile"
    } & staged


def _match(found: Any, staged: set[str], rule: Rule) -> Match:
    start, end = found["range"]["start"], found["range"]["end"]
    line, column, end_line = (number(value, least=0) + 1 for value in (start["line"], start["column"], end["line"]))
    return Match(staged_path(found["file"], staged), line, column, end_line, sdk.Identifier(rule.id))


def _languages(rules: list[Rule]) -> Languages:
    return Languages(name for rule in rules for name in rule.node["language"].texts())


def _without_suppressions(text: bytes) -> bytes:
    """ast-grep has no flag for it."""
    return text.replace(b"ast-grep-ignore", b"ast-grep-IGNORE")


def extract(shard: sdk.Shard) -> dict[str, object]:
    tool, packs = shard.tools["ast-grep"], Packs(shard, Path(__file__).parent / "rules/ast-grep", _check)
    coverage, languages = Coverage(shard, tool), _languages(packs.rules)
    with coverage.staged(
        lambda file: languages.may_scan(file.path) and file.path.split("/")[0] != "sgconfig.yml", _without_suppressions
    ) as tree:
        matches, scanned = packs.applied(tool.name, lambda rules: _run(tool, tree, rules))
    everywhere = _languages([rule for rule in packs.rules if not (rule.node["files"] or rule.node["ignores"])])
    return {
        "matches": pattern_result(coverage.account(scanned, filter(everywhere.must_scan, tree.paths)), packs, matches)
    }


if __name__ == "__main__":
    sdk.run_shard(extract)
