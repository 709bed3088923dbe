"""Scans one shard for secrets."""

from codegenie import sdk
from probes.facts.scans.coverage import Coverage, staged_path
from probes.facts.scans.secret_scanners import Report, chosen_tool, find_leaks


def extract(shard: sdk.Shard) -> dict[str, object]:
    tool = chosen_tool(shard)
    coverage = Coverage(shard, tool)
    # No flag keeps gitleaks from obeying this file.
    with coverage.staged(lambda file: file.path != ".gitleaksignore") as tree:
        report, staged = find_leaks(tool, tree) if tree.paths else Report([], 0), set(tree.paths)
    if report.files_read and report.files_read < len(staged):
        raise sdk.ProbeFailure("incomplete_scan", f"{tool.name} read {report.files_read} of {len(staged)} files")
    with sdk.understanding(tool.name):
        findings = [
            {"path": staged_path(path, staged), "line": line, "rule": rule, "fingerprint": fingerprint}
            for path, line, rule, fingerprint, *_ in sorted(set(report.leaks))
        ]
    account = coverage.account(() if report.files_read == 0 else staged, staged)
    return {"secrets": account | {"binary": coverage.binary, "findings": findings}}


if __name__ == "__main__":
    sdk.run_shard(extract)
