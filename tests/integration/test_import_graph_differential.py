"""Compares our edges on real projects with those of the TypeScript compiler and of grimp."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.real_projects import unpack

REFERENCES = Path(__file__).parent / "references"


def printed_edges(*command):
    return set(map(tuple, json.loads(subprocess.run(command, check=True, capture_output=True, timeout=300).stdout)))


def test_rxjs_has_the_edges_that_the_compiler_finds(cli, tmp_path):
    compiler = unpack("typescript", tmp_path, {"package.json", "lib/typescript.js"}.__contains__)
    unpack("rxjs", cli.repo, lambda path: not path.startswith("dist/"))
    expected = printed_edges("node", REFERENCES / "compiler_edges.cjs", compiler, cli.repo)
    assert len(expected) == 1216
    assert cli.gather().edges() == expected


def test_django_has_the_edges_that_grimp_finds(gather, tmp_path):
    root = unpack("django", tmp_path / "django", lambda path: path.endswith((".py", ".toml")))
    for test in (root / "tests").rglob("*.py"):
        test.write_text("")  # Their names may mislead the resolver, but their own imports are not compared.
    expected = printed_edges(sys.executable, REFERENCES / "grimp_edges.py", root, "django")
    assert len(expected) == 3041
    assert {edge for edge in gather(root, "import_graph").edges() if edge[0].startswith("django/")} == expected
