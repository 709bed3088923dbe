"""Runs semgrep, and reads its JSON."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from codegenie import sdk
from probes.facts.scans.coverage import Coverage, Match, number, pattern_result, staged_path
from probes.facts.scans.languages import Languages
from probes.facts.scans.packs import Packs, Rule, RulesRejected
from probes.facts.scans.semgrep_traces import Trace, parse_traces

_LARGEST_FILE = 1_000_000  # semgrep's own default.
_OPTIONS = (
    *("--metrics=off", "--disable-version-check", "--oss-only", "--quiet"),
    *("--no-rewrite-rule-ids", "--no-git-ignore", "--disable-nosem", "--max-target-bytes=0"),
    "--timeout=0",  # A rule that timed out on a busy machine would be cached as if it had matched nothing.
)
# These run code, reach the network, or load rules from elsewhere.
_REFUSED_KEYS = ("join", "pattern-where-python", "validators")
_NEVER_SCANNED = (".min.js", ".d.ts")  # By semgrep's design, whatever it is told.
_UNKNOWN_TYPESCRIPT = (".cts", ".mts")
_RULE_EXIT_CODES = (2, 4, 5, 7, 8)
_SYNTAX_ERRORS = ("Syntax error", "Other syntax error", "Lexical error", "AST builder error")


def _keys(value: object) -> set[str]:
    if isinstance(value, dict):
        return set(value).union(*map(_keys, value.values()))
    return set().union(*map(_keys, value)) if isinstance(value, list) else set()


def _check(rule: sdk.Node) -> None:
    refused = sorted(_keys({**rule.value, "metadata": None}).intersection(_REFUSED_KEYS))
    if refused or rule["mode"].text not in (None, "search", "taint"):
        what = f"`{refused[0]}`" if refused else "a mode other than `search` and `taint`"
        raise sdk.InputError(f"A rule uses {what}, so no rule of this file was applied", rule.line, "bad_rules")


def _write_rules(file: Path, rules: list[Rule], without: tuple[str, ...] = ()) -> str:
    """Each is named by its position. With no message and no fix, no matched text is filled into the output."""
    dropped = ("fix", "fix-regex", "metadata", *without)
    bodies = [
        {key: value for key, value in rule.node.value.items() if key not in dropped} | {"id": f"r{n}", "message": "-"}
        for n, rule in enumerate(rules)
    ]
    file.write_text(json.dumps({"rules": bodies}, indent=1, ensure_ascii=False), "utf-8", "replace")
    return f"--config={file}"


def _error_type(error: dict[str, Any]) -> str:
    return str(error["type"] if isinstance(error["type"], str) else error["type"][0])


def _run(tool: sdk.Tool, tree: sdk.Tree, rules: list[Rule]) -> Any:
    if not rules:
        return {"results": [], "errors": [], "paths": {"scanned": []}}
    # Its native front end starts in a tenth of the time. That is relied on in the pinned version alone.
    native = ["--experimental"] if tool.prefix else []
    config = _write_rules(tree.scratch / "rules.json", rules)
    output = tool.run(["scan", *native, config, *_OPTIONS, "--json", "."], cwd=tree.root, ok=(0, 3, *_RULE_EXIT_CODES))
    if output.exit_code in _RULE_EXIT_CODES:
        raise RulesRejected
    report = output.json()
    with sdk.understanding(tool.name):
        if any("path" not in error and error["level"] == "error" for error in report["errors"]):
            raise RulesRejected
        if report.get("skipped_rules"):
            raise RulesRejected
    return report


def _suffix(path: str) -> str:
    return ".ts" if path.endswith(_UNKNOWN_TYPESCRIPT) else Path(path).suffix


def _add_aliases(tree: sdk.Tree) -> dict[str, str]:
    """semgrep does not know every extension of TypeScript, so such a file gets a second name."""
    aliases = {f"{path}.ts": path for path in tree.paths if path.endswith(_UNKNOWN_TYPESCRIPT)}
    aliases = {alias: path for alias, path in aliases.items() if not os.path.exists(tree.root / alias)}
    for alias, path in aliases.items():
        with suppress(OSError):  # Its name may be too long. It is then reported as not scanned.
            (tree.root / alias).hardlink_to(tree.root / path)
    return aliases


def _restore_paths(report: Any, aliases: dict[str, str]) -> None:
    cut_short = [timeout["location"] for timeout in report.get("time", {}).get("fixpoint_timeouts", ())]
    for item in [*report["results"], *report["errors"], *cut_short]:
        if item.get("path") in aliases:
            item["path"] = aliases[item["path"]]
    report["paths"]["scanned"] = [aliases.get(path, path) for path in report["paths"]["scanned"]]


def _report_errors(shard: sdk.Shard, coverage: Coverage, report: Any, staged: set[str]) -> None:
    for error in report["errors"]:
        kind, line = _error_type(error), min((span["start"]["line"] for span in error.get("spans", ())), default=None)
        if kind in ("Timeout", "Out of memory"):
            raise sdk.TransientFailure("timeout" if kind == "Timeout" else "out_of_memory", f"semgrep: {kind}")
        if error.get("path") not in staged:
            shard.warn("tool_error", "semgrep reported an error that concerns no file")
        elif kind == "PartialParsing":
            shard.warn(
                "parse_error", "semgrep could not parse part of the file, and scanned the rest", error["path"], line
            )
        elif kind in _SYNTAX_ERRORS:
            coverage.lost(error["path"], "parse_error", "semgrep could not parse the file", line)
        else:
            coverage.lost(error["path"], "tool_error", "semgrep failed on the file")
    for cut_short in report.get("time", {}).get("fixpoint_timeouts", ()):
        path = staged_path(cut_short["location"]["path"], staged)
        shard.warn("analysis_incomplete", "semgrep gave up following the data flow in a function", path)


def _match(result: Any, tree: sdk.Tree, staged: set[str], rules: dict[str, Rule]) -> Match:
    path, start = staged_path(result["path"], staged), result["start"]
    with open(tree.root / path, "rb") as file:
        file.seek(start["offset"] - number(start["col"]) + 1)
        column = len(file.read(start["col"] - 1).decode(errors="replace")) + 1
    rule = sdk.Identifier(rules[result["check_id"]].id)
    return Match(path, number(start["line"]), column, number(result["end"]["line"]), rule)


def _traces(
    tool: sdk.Tool, tree: sdk.Tree, rules: list[Rule], paths: list[str]
) -> dict[tuple[str, str, int], list[Trace]]:
    """Only semgrep's text report says where tainted data came from. So the files with a flow are scanned once more.

    They get short names, as the report wraps long ones. The result is by path, rule and the sink's line.
    """
    folder = tree.scratch / "tainted"
    folder.mkdir()
    (folder / ".semgrepignore").touch()
    names = {f"f{n}{_suffix(path)}": path for n, path in enumerate(paths)}
    for name, path in names.items():
        (folder / name).hardlink_to(tree.root / path)
    config = _write_rules(tree.scratch / "taint.json", rules, without=("paths",))
    report = tool.run(["scan", config, *_OPTIONS, "--text", "--dataflow-traces", "."], cwd=folder, ok=None)
    ids = {f"r{n}": rule.id for n, rule in enumerate(rules)}
    traces: dict[tuple[str, str, int], list[Trace]] = {}
    for trace in parse_traces(report.stdout.decode(errors="replace"), names, ids):
        traces.setdefault((names[trace.file], ids[trace.rule], trace.sink), []).append(trace)
    return traces


def _flows(shard: sdk.Shard, tree: sdk.Tree, rules: list[Rule], matches: list[Match]) -> list[dict[str, Any]]:
    taint = {rule.id: rule for rule in rules if rule.node["mode"].text == "taint"}
    sinks = sorted({(match.path, match.rule, match.line) for match in matches if match.rule in taint})
    if not sinks:
        return []
    matched = [rule for rule in rules if rule.id in {name for _, name, _ in sinks}]
    traces = _traces(shard.tools["semgrep"], tree, matched, sorted({path for path, _, _ in sinks}))
    flows = []
    for path, rule, line in sinks:
        described = taint[rule].described()
        facts = {key: described[key] for key in ("severity", "message", "category", "cwe")}
        ways = {(trace.source, trace.steps) for trace in traces.get((path, rule, line), ())}
        for source, steps in sorted(ways) or [(0, ())]:
            places = {
                "source": {"path": path, "line": source} if source else None,
                "sink": {"path": path, "line": line},
                "steps": [{"path": path, "line": step} for step in steps],
            }
            flows.append({"rule": rule, "tool": "semgrep", **facts, **places})
    return flows


def _languages(rules: list[Rule]) -> Languages:
    return Languages(name for rule in rules for name in rule.node["languages"].texts())


def scan_shard(shard: sdk.Shard, built_in: Path) -> dict[str, object]:
    tool, packs = shard.tools["semgrep"], Packs(shard, built_in, _check)
    coverage, languages = Coverage(shard, tool, _LARGEST_FILE), _languages(packs.rules)
    with coverage.staged(lambda file: languages.may_scan(file.path) and file.name != ".semgrepignore") as tree:
        (tree.root / ".semgrepignore").touch()  # Without one, it skips tests, vendor and more.
        aliases = _add_aliases(tree)
        report = packs.applied(tool.name, lambda rules: _run(tool, tree, rules if tree.paths else []))
        staged, rules = set(tree.paths), {f"r{n}": rule for n, rule in enumerate(packs.rules)}
        with sdk.understanding(tool.name):
            _restore_paths(report, aliases)
            _report_errors(shard, coverage, report, staged)
            matches = [
                _match(result, tree, staged, rules)
                for result in report["results"]
                if result["path"] != ".semgrepignore"
            ]
            scanned = staged.intersection(report["paths"]["scanned"])
        flows = _flows(shard, tree, packs.rules, matches)
    everywhere = _languages([rule for rule in packs.rules if not rule.node["paths"]])
    expected = (path for path in staged if everywhere.must_scan(path) and not path.endswith(_NEVER_SCANNED))
    account = coverage.account(scanned, expected)
    followed = _languages([rule for rule in packs.rules if rule.node["mode"].text == "taint"])
    analysed = sum(map(followed.may_scan, account["scanned"]))
    return {
        "matches": pattern_result(account, packs, matches),
        "flows": {"tool_version": tool.version, "files_scanned": analysed, "flows": flows},
    }
