"""Compares `refs` with a real checker on a seeded sample of symbols, and times the verbs in a warm process.

Usage: python -m tests.bench.references FOLDER --context DIR --checker typescript|pyright --packages DIR
"""

import argparse
import json
import random
import statistics
import time
from collections import Counter
from pathlib import Path

from codegenie.languages import records
from codegenie.query import Context, QueryError
from codegenie.query.linking.stored import StoredCode
from tests.bench.references import checkers

KINDS = {
    "top-level": ("function", "class", "interface", "type", "enum", "constant", "variable"),
    "methods": ("method",),
}
_DEFINITIONS = (
    "SELECT file, qualified, name, kind, line, col FROM definitions WHERE space NOT NULL ORDER BY file, line, col"
)


def sample(index, options):
    """Each symbol once, by its first declaration."""
    first = {}
    for file, qualified, name, kind, line, col in index.rows(_DEFINITIONS):
        group = next((group for group, kinds in KINDS.items() if kind in kinds), None)
        is_plain = not name.startswith("__") and (group == "methods" or name == qualified)
        if group and is_plain and file.startswith(options.under):
            first.setdefault((group, f"{file}:{qualified}"), {"file": file, "line": line, "col": col, "name": name})
    generator = random.Random(options.seed)
    chosen = []
    for group in KINDS:
        labels = [label for own_group, label in first if own_group == group]
        chosen += [
            (group, label, first[group, label]) for label in generator.sample(labels, min(options.count, len(labels)))
        ]
    return chosen


def lines_that_do_not_count(code, folder, file):
    """Imports and lists of exports count neither way, nor does a definition."""
    record = code.linker.names.file(file).record
    lines = {use.line for name in record.used_names for use in record.uses(name) if use.flags & records.IMPORT}
    text = (folder / file).read_text(errors="replace").split("\n") if (folder / file).is_file() else []
    lines |= {number for number, line in enumerate(text, start=1) if line.lstrip().startswith("import ")}
    return lines, {(found.line, found.col) for found in record.definitions}


def compare(context, chosen, truths, known_files, options):
    code = context.snapshot().index.view(StoredCode)
    ignored = {}

    def counted(places):
        for file, line, col in places:
            lines, definitions = ignored.get(file) or ignored.setdefault(
                file, lines_that_do_not_count(code, options.folder, file)
            )
            if (
                file in known_files
                and not file.startswith("..")
                and line not in lines
                and (line, col) not in definitions
            ):
                yield file, line, col

    totals = {group: Counter() for group in KINDS}
    for (group, label, _), places in zip(chosen, truths, strict=True):
        answer, truth = context.refs(label, limit=0), set(counted(places))
        found = set(counted((use.file, use.line, use.col) for use in answer.results))
        linked = found & {(use.file, use.line, use.col) for use in answer.results if use.evidence == "linked"}
        is_trusted = answer.confidence.kind == "trusted"
        totals[group].update(
            symbols=1, true=len(truth), found=len(found), found_true=len(found & truth), linked=len(linked),
            linked_true=len(linked & truth), trusted=int(is_trusted), trusted_with_a_miss=int(is_trusted and bool(truth - found)),
        )  # fmt: skip
        faults = {
            "missed": truth - found,
            "false": (linked if group == "methods" else found) - truth,
            "unlinked": (found & truth) - linked,
        }
        for what, wrong in faults.items() if options.verbose else ():
            if wrong:
                print(
                    f"{what} {len(wrong)} of {len(truth)} {label}: {' '.join(f'{f}:{n}' for f, n, _ in sorted(wrong)[:2])}"
                )
    for group, total in totals.items():
        ratios = {
            "precision": ("found_true", "found"),
            "recall": ("found_true", "true"),
            "linked precision": ("linked_true", "linked"),
        }
        ratios |= {"share linked": ("linked_true", "true"), "trusted": ("trusted", "symbols")}
        shown = ", ".join(f"{name} {total[part] / max(1, total[whole]):.3f}" for name, (part, whole) in ratios.items())
        print(
            f"{group}: {total['symbols']} symbols, {total['true']} uses; {shown}; trusted with a miss {total['trusted_with_a_miss']}"
        )


def time_verbs(context, chosen):
    """The process has answered before, but not about these symbols."""
    context.symbols(["warm"])
    for verb, ask in {
        "refs": lambda label, _: context.refs(label),
        "callers": lambda label, _: context.callers(label),
        "symbols": lambda _, place: context.symbols([place["name"]]),
    }.items():
        times = []
        for _, label, place in chosen[{"refs": 0, "callers": 1}.get(verb, 0) :: 1 if verb == "symbols" else 2]:
            start = time.perf_counter()
            try:
                ask(label, place)
            except QueryError:
                continue
            times.append((1000 * (time.perf_counter() - start), label))
        print(
            f"{verb}: median {statistics.median(ms for ms, _ in times):.1f} ms, worst {max(times)[0]:.0f} ms ({max(times)[1]})"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--context", type=Path, required=True)
    parser.add_argument("--checker", choices=["typescript", "pyright"], help="without one, only the times are taken")
    parser.add_argument("--packages", type=Path, help="a node_modules folder that has the checker")
    parser.add_argument("--under", default="", help="take symbols only from paths that start so")
    parser.add_argument("--count", type=int, default=100, help="of each group")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--keep", type=Path, help="a file for the checker's answers, which is used again if it is there"
    )
    parser.add_argument("--verbose", action="store_true", help="list the differences")
    options = parser.parse_args()
    with Context(options.context, watch=True) as context:
        chosen = sample(context.snapshot().index, options)
        if not options.checker:
            return time_verbs(context, chosen)
        places = [place for _, _, place in chosen]
        kept = json.loads(options.keep.read_text()) if options.keep and options.keep.exists() else {}
        if kept.get("places") != places:
            kept = {
                "places": places,
                **getattr(checkers, options.checker)(options.folder.resolve(), options.packages.resolve(), places),
            }
        if options.keep:
            options.keep.write_text(json.dumps(kept))
        return compare(context, chosen, kept["references"], set(kept["files"]), options)


main()
