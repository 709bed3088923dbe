"""Runs ripgrep on one shard, once for each rule."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codegenie import sdk
from probes.facts.scans.coverage import Coverage, Match, number, pattern_result, staged_path
from probes.facts.scans.packs import Packs, Rule, RulesRejected

_OPTIONS = ("--no-config", "--hidden", "--no-ignore", "--text")
_KEYS = {"id", "pattern", "message", "severity", "metadata", "globs", "multiline"}
_FAILED = 2


def _check(rule: sdk.Node) -> None:
    if unknown := sorted(set(rule.keys()) - _KEYS):
        problem = f"`{unknown[0]}` is not a setting of a rule"
    elif not rule["pattern"].text or "\0" in "".join([*rule["pattern"].texts(), *rule["globs"].texts()]):
        problem = "A rule needs a `pattern`, in which and in whose `globs` no NUL may stand"
    else:
        return
    raise sdk.InputError(f"{problem}, so no rule of this file was applied", rule.line, "bad_rules")


def _matches(found: Any, staged: set[str], rule: Rule) -> Iterator[Match]:
    """`found` is one line with its matches, or in a multiline search a run of lines."""
    path, text = staged_path(found["path"]["text"], staged), found["lines"]["text"].encode()
    line, column, position = number(found["line_number"]), 1, 0
    for match in found["submatches"]:
        skipped = text[position : match["start"]].decode(errors="replace")
        line, position = line + skipped.count("\n"), match["start"]
        column = len(skipped) - skipped.rfind("\n") if "\n" in skipped else column + len(skipped)
        yield Match(
            path, line, column, line + text.count(b"\n", position, max(match["end"] - 1, 0)), sdk.Identifier(rule.id)
        )


def _search(tool: sdk.Tool, tree: sdk.Tree, rule: Rule) -> list[Match]:
    options = [f"--glob={glob}" for glob in rule.node["globs"].texts()]
    options += ["--multiline"] if rule.node["multiline"].boolean else []
    pattern = f"--regexp={rule.node['pattern'].text}"
    output = tool.run([*_OPTIONS, "--json", *options, pattern, "."], cwd=tree.root, ok=(0, 1, _FAILED))
    if output.exit_code == _FAILED:
        raise RulesRejected
    events, staged = output.json_lines(), set(tree.paths)
    with sdk.understanding(tool.name):
        if events[-1]["type"] != "summary":
            raise ValueError
        return [
            match for event in events if event["type"] == "match" for match in _matches(event["data"], staged, rule)
        ]


def _searched(tool: sdk.Tool, tree: sdk.Tree) -> set[str]:
    """A search for what no text holds has ripgrep name each file that it reads."""
    listed = tool.run([*_OPTIONS, "--files-without-match", "--null", r"--regexp=\b\B", "."], cwd=tree.root, ok=(0, 1))
    return {path.removeprefix("./") for path in listed.stdout.decode(errors="replace").split("\0")} & set(tree.paths)


def extract(shard: sdk.Shard) -> dict[str, object]:
    tool, packs = shard.tools["ripgrep"], Packs(shard, Path(__file__).parent / "rules/ripgrep", _check)
    coverage = Coverage(shard, tool)
    has_rules = bool(packs.rules)
    with coverage.staged(lambda _: has_rules) as tree:
        matches = packs.applied(
            tool.name, lambda rules: [match for rule in rules for match in _search(tool, tree, rule)]
        )
        return {"matches": pattern_result(coverage.account(_searched(tool, tree), tree.paths), packs, matches)}


if __name__ == "__main__":
    sdk.run_shard(extract)
