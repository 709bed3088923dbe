"""Compares the test targets that a file affects, as read from BUILD files' text, with what `bazel query` says.

    python -m tests.bench.bazel_targets REPOSITORY [--files 100]

The query runs on a copy, in which stand-ins replace the other modules' rule sets. Nothing is built.
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from codegenie.bazel.install import find_or_install_bazel
from codegenie.query import Context
from tests.support.declarations import CHECKOUT

LOAD = re.compile(r'load\(\s*"@([\w.-]+)//([\w./-]*):([\w./-]+)"([^)]*)\)')
EXTERNAL = re.compile(r'"@[\w.-]+(?://[\w./:+-]*)?(?<!\.bzl)"')
STAND_IN = """
_LISTS = "srcs hdrs textual_hdrs deps data embed embedsrcs protos compilers implementation_deps runtime_deps tars".split(" ")
_ONES = "src library proto main image base binary".split(" ")
_ATTRS = {key: attr.label_list(allow_files = True) for key in _LISTS} | {key + "_": attr.label(allow_files = True) for key in _ONES}
_library = rule(implementation = lambda ctx: [], attrs = _ATTRS | {"outs": attr.output_list()})
_stand_in_test = rule(implementation = lambda ctx: [], attrs = _ATTRS, test = True)

def _macro(is_test):
    def macro(*_, name = None, **given):
        kept = {key: given[key] for key in _LISTS + ["tags"] if key in given}
        kept |= {key + "_": given[key] for key in _ONES if key in given}
        if name and is_test:
            _stand_in_test(name = name, **kept)
        elif name:
            _library(name = name, outs = [given["out"]] if "out" in given else [], **kept)
        return []
    return macro
"""
SELECTS = """struct(
    config_setting_group = _macro(False),
    with_or = lambda branches, **_: select({(key[0] if type(key) == "tuple" else key): value for key, value in branches.items()}),
)"""


def stand_in_for_modules(root):
    """Returns the flags that make Bazel use them."""
    symbols, members, labels = defaultdict(set), defaultdict(set), {}
    for file in filter(Path.is_file, [*root.rglob("BUILD*"), *root.rglob("*.bzl")]):
        text = file.read_text()
        for module, package, name, loaded in LOAD.findall(text):
            symbols[module, package, name].update(re.findall(r'"(\w+)"', loaded))
        for own, symbol in re.findall(r'(\w+) = "(\w+)"', "".join(load[3] for load in LOAD.findall(text))):
            members[symbol].update(re.findall(rf"\b{own}\.(\w+)\(", text))
        # With a label that leads nowhere, `rdeps` leaves out part of the graph.
        file.write_text(EXTERNAL.sub(lambda found: f'"//stand_ins:{labels.setdefault(found[0], len(labels))}"', text))
    (root / "stand_ins").mkdir()
    (root / "stand_ins/BUILD").write_text("".join(f'filegroup(name = "{number}")\n' for number in labels.values()))
    names = sorted({module for module, _, _ in symbols} - {"bazel_tools"})
    for (module, package, name), loaded in symbols.items():
        folder = root.parent / "modules" / module
        (folder / package / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "MODULE.bazel").write_text(f'module(name = "stand_in_{module}")')
        (folder / package / "BUILD").touch()
        made = [
            f"{symbol} = _macro({symbol.endswith('_test')})" for symbol in loaded - {"selects"} if not members[symbol]
        ]
        made += [f"{s} = struct({', '.join(f'{m} = _macro(False)' for m in members[s])})" for s in loaded if members[s]]
        made.append(f"selects = {SELECTS}")
        (folder / package / name).write_text(STAND_IN + "\n".join(made))
    own = re.search(r'module\(\s*name = "([\w.-]+)"', (root / "MODULE.bazel").read_text())
    lines = [f'module(name = "{own[1]}")'] if own else []
    lines += [f'bazel_dep(name = "stand_in_{name}", repo_name = "{name}")' for name in names]
    (root / "MODULE.bazel").write_text("\n".join(lines))
    offline = subprocess.run([CHECKOUT / "tools/offline/bazelrc"], capture_output=True, text=True, check=True).stdout
    (root / ".bazelrc").write_text(offline)
    return [f"--override_module=stand_in_{name}={root.parent / 'modules' / name}" for name in names]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--files", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        out, root = Path(scratch) / "context", Path(scratch) / "copy"
        subprocess.run([sys.executable, "-m", "codegenie", "gather", options.repository, "--out", out], check=True)
        shutil.copytree(options.repository, root, symlinks=True, ignore=shutil.ignore_patterns(".git", "WORKSPACE*"))
        flags, bazel, context = stand_in_for_modules(root), find_or_install_bazel(), Context(out)

        def run(*arguments):
            command = bazel.command(f"--output_base={scratch}/output", *arguments)
            return subprocess.run(command, cwd=root, capture_output=True, text=True, check=False).stdout.split()

        def query(expression):
            return {
                label
                for label in run("query", "--noimplicit_deps", "--keep_going", *flags, expression)
                if label.startswith("//")
            }

        try:
            tests, sources = query("tests(//...)"), sorted(query('kind("source file", deps(//...))'))
            sample = random.Random(1).sample(
                [s for s in sources if (root / s[2:].replace(":", "/").lstrip("/")).is_file()], options.files
            )
            right = expected = given = trusted = 0
            for label in sample:
                truth = query(f"tests(rdeps(//..., {label}))")
                radius = context.blast_radius(label[2:].replace(":", "/").lstrip("/"), limit=0)
                affected = [found.name for found in radius.results if found.kind == "target"]
                ours = {name for name in affected if context.targets(name, limit=1).results[0].test}
                if truth != ours:
                    print(f"{label}: missed {sorted(truth - ours)[:3]}, extra {sorted(ours - truth)[:3]}")
                right, expected, given = right + len(truth & ours), expected + len(truth), given + len(ours)
                trusted += radius.confidence.kind == "trusted"
        finally:
            run("shutdown")
            subprocess.run([sys.executable, "-m", "codegenie", "shutdown", options.repository], check=False)
    print(f"{len(tests)} test targets, {len(sample)} files, {expected} pairs, {trusted} answers trusted")
    print(f"recall {right / expected:.4f}, precision {right / given:.4f}")


if __name__ == "__main__":
    main()
