"""Times `codegenie gather` against dependency-cruiser and CodeGraph on one folder, or on generated monorepos.

tools/bench FOLDER
tools/bench --generate 1000 10000 --no-peer
"""

import argparse
import shutil
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from tests.bench.contenders import Codegenie, CodeGraph, DependencyCruiser
from tests.bench.monorepo import generate
from tests.support.repository import git


def edit(root, number, chosen=None):
    """Adds an import to the chosen source file, or to one in the middle of the tree."""
    sources = [name for name in git(root, "ls-files", "*.ts").splitlines() if not name.endswith(".d.ts")]
    file = root / (chosen or sources[len(sources) // 2])
    file.write_text(f"import 'added-{number}'\n{file.read_text()}")
    return file


def add_file(root, number):
    sources = git(root, "ls-files", "*.ts").splitlines()
    (root / sources[len(sources) // 3]).with_name(f"added{number}.ts").write_text("export const added = 1\n")


SITUATIONS = {
    "cold": lambda tool, *_: tool.forget_everything(),
    "unchanged": lambda *_: None,
    "one edit": lambda tool, number, options: edit(tool.root, number, options.edit),
    "one file added": lambda tool, number, _: add_file(tool.root, number),
    "fresh clone, warm cache": lambda tool, *_: tool.forget_all_but_the_shared_cache(),
}


def compare(source, base, options):
    kinds = (Codegenie, DependencyCruiser, CodeGraph) if options.peer else (Codegenie,)
    tools = [kind(source, base / kind.__name__, options) for kind in kinds]
    print(
        f"\n{source.name}: {len(git(tools[0].root, 'ls-files').splitlines()):,} files, medians of {options.runs} runs\n"
    )
    print(
        "| Situation | "
        + " | ".join(tool.name for tool in tools)
        + " | Ratio |" * options.peer
        + " |" * (not options.peer)
    )
    print("|---" * (1 + len(tools) + options.peer) + "|")
    try:
        for tool in tools:
            tool.measure()  # Installs Bazel and the wheels, which is not what is compared.
        most = Counter()
        for situation in options.situations:
            samples = {tool: [] for tool in tools}
            for number in range(options.runs):
                for tool in tools:
                    SITUATIONS[situation](tool, number, options)
                    samples[tool].append(tool.measure())
            medians = [statistics.median(seconds for seconds, _ in runs) for runs in samples.values()]
            peaks = [max(peak["bytes"] for _, peak in runs) / 1e6 for runs in samples.values()]
            cells = [f"{seconds:.2f} s, {peak:.0f} MB" for seconds, peak in zip(medians, peaks, strict=True)]
            ratio = [f"{medians[0] / medians[1]:.2f}"] if options.peer else []
            print("| " + " | ".join([situation, *cells, *ratio]) + " |", flush=True)
            for _, peak in samples[tools[0]]:
                most |= peak
        held = ", ".join(f"{most[kind]} {kind}" for kind in ("open files", "inotify watches", "sandboxes"))
        print(f"\ncodegenie wrote {tools[0].output_bytes() / 1e6:.0f} MB, and held at most {held}", flush=True)
        if options.query:
            print(tools[0].time_queries(options.query, options.runs, edit))
    finally:
        tools[0].forget_everything()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", type=Path, help="each is copied, and never changed")
    parser.add_argument("--generate", nargs="+", type=int, default=[], metavar="FILES")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--situations", nargs="+", choices=SITUATIONS, default=list(SITUATIONS))
    parser.add_argument("--profile", default="fast")
    parser.add_argument("--per-target", action="store_true")
    parser.add_argument("--edit", metavar="FILE", help="the file that `one edit` changes")
    parser.add_argument("--no-peer", dest="peer", action="store_false")
    parser.add_argument(
        "--query", metavar="FILE", help="also time reverse-lookup of this file, by the CLI and over MCP"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        generated = [generate(Path(scratch) / f"generated-{count}", count) for count in options.generate]
        for source in [*options.folders, *generated]:
            compare(source.resolve(), Path(scratch) / "work", options)
            shutil.rmtree(Path(scratch) / "work", ignore_errors=True)


if __name__ == "__main__":
    main()
