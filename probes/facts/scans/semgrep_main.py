"""Runs semgrep on one shard."""

from pathlib import Path

from codegenie import sdk
from probes.facts.scans.semgrep import scan_shard

if __name__ == "__main__":
    sdk.run_shard(lambda shard: scan_shard(shard, Path(__file__).parent / "rules/semgrep"))
