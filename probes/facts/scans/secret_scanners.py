"""Runs gitleaks or kingfisher. A secret becomes its fingerprint here, and goes no further."""

import json
import os
import re
import shutil
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from codegenie import sdk
from codegenie.sdk.redaction import fingerprint
from probes.facts.scans.coverage import number

# Without the first two, kingfisher sends each secret to the service that issued it, and looks for updates.
_KINGFISHER_OPTIONS = ("--no-validate", "--no-update-check", "--no-dedup", "--no-ignore")
_KINGFISHER_FOUND = 200
# gitleaks skips a file whose name holds one of these endings anywhere, as `Directory.Build.targets` does.
_TAKEN_FOR_AN_ARCHIVE = re.compile(r"(?i)\.(?=7z|br|bz2|gz|lz|mz|rar|s2|sz|tar|xz|zip|zst|zz)")
# Without the last, git shows nothing of a merge, in which a secret can be added too.
_GITLEAKS_HISTORY = ("git", "--log-opts=--all --full-history --diff-merges=first-parent")


class Leak(NamedTuple):
    path: str
    line: int
    rule: sdk.Identifier
    fingerprint: sdk.Identifier
    commit: sdk.Identifier | None = None
    committed_at: float = 0
    sameness: int = 0  # Equal for equal secrets. It is never written.


class Report(NamedTuple):
    leaks: list[Leak]
    files_read: int | None  # None if the tool says only that it read something.


def chosen_tool(shard: sdk.Shard) -> sdk.Tool:
    return shard.tools.get("gitleaks") or shard.tools["kingfisher"]


def _leak(path: str, line: object, rule: str, secret: str, commit: str | None, date: str | None) -> Leak:
    # A rule that goes by a file's name alone has no line.
    place = path.removeprefix("./"), max(1, number(line, least=0))
    when = datetime.fromisoformat(date).timestamp() if commit and date else 0
    names = sdk.Identifier(rule), sdk.Identifier(fingerprint(secret, *place, rule))
    return Leak(*place, *names, sdk.Identifier(commit) if commit else None, when, hash(secret))


def _without_archive_names(tree: sdk.Tree) -> dict[str, str]:
    """Renames the files that gitleaks would skip, and returns their own paths by the new ones."""
    own_paths = {}
    for count, path in enumerate(filter(_TAKEN_FOR_AN_ARCHIVE.search, tree.paths)):
        alias = f"codegenie-renamed-{count}/{_TAKEN_FOR_AN_ARCHIVE.sub('_', path)}"
        os.renames(tree.root / path, tree.root / alias)
        own_paths[alias] = path
    return own_paths


def _gitleaks(tool: sdk.Tool, tree: sdk.Tree, history: bool) -> Report:
    config, report = tree.scratch / "gitleaks.toml", tree.scratch / "report.json"
    config.write_text("[extend]\nuseDefault = true\n")  # Or it would obey the one in the tree.
    options = [f"--config={config}", f"--gitleaks-ignore-path={tree.scratch}", "--ignore-gitleaks-allow"]
    options += ["--no-banner", "--no-color", "--exit-code=0", "--report-format=json", f"--report-path={report}"]
    own_paths = _without_archive_names(tree)
    output = tool.run([*(_GITLEAKS_HISTORY if history else ["dir"]), *options, "."], cwd=tree.root)
    if re.search(r"(?m)^\S+ (?:ERR|FTL) ", output.stderr):  # It exits with 0 after git's errors.
        raise sdk.ProbeFailure("incomplete_scan", "gitleaks reported an error, so it did not finish its scan")
    with sdk.understanding(tool.name):
        leaks = [
            _leak(leak["File"], leak["StartLine"], leak["RuleID"], leak["Secret"], leak["Commit"], leak["Date"])
            for leak in json.loads(tool.read_output(report))
        ]
    leaks = [leak._replace(path=own_paths.get(leak.path, leak.path)) for leak in leaks]
    return Report(leaks, 0 if re.search(r"scanned ~0 bytes", output.stderr) and not leaks else None)


def _kingfisher_leak(leak: Any) -> Leak:
    finding = leak["finding"]
    commit = finding.get("git_metadata", {}).get("commit", {})
    path = finding["git_metadata"]["file"]["path"] if commit else finding["path"]
    rule = leak["rule"]["id"].removeprefix("betterleaks.")
    return _leak(path, finding["line"], rule, finding["snippet"], commit.get("id"), commit.get("date"))


def _kingfisher(tool: sdk.Tool, tree: sdk.Tree, history: bool) -> Report:
    cache = tree.scratch / "rule-cache"
    if tool.prefix and (Path(tool.prefix) / cache.name).is_dir():
        shutil.copytree(Path(tool.prefix) / cache.name, cache)
    options = [
        f"--rule-cache-dir={cache}",
        f"--git-history={'full' if history else 'none'}",
        "--format=json",
        "--quiet",
    ]
    # Always ".", since it clones an argument that looks like an address.
    output = tool.run(["scan", *_KINGFISHER_OPTIONS, *options, "."], cwd=tree.root, ok=(0, _KINGFISHER_FOUND))
    report = output.json()
    with sdk.understanding(tool.name):
        outcome = report["audit"]["summary"]
        if outcome["scan_partial"] or outcome["scan_failed"]:
            raise sdk.ProbeFailure("incomplete_scan", "kingfisher did not finish its scan")
        read = number(report["metadata"]["summary"]["blobs_scanned"], least=0)
        return Report([_kingfisher_leak(finding) for finding in report["findings"]], read)


def find_leaks(tool: sdk.Tool, tree: sdk.Tree, history: bool = False) -> Report:
    """With `history`, the tree is a bare repository."""
    return (_gitleaks if tool.name == "gitleaks" else _kingfisher)(tool, tree, history)
