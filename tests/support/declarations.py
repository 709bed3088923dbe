"""Reads the probes' BUILD files, so that a unit test gives a probe just what Bazel would."""

import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

CHECKOUT = Path(__file__).absolute().parents[2]

_WILDCARDS = {"**/": "(?:[^/]+/)*", "**": ".*", "*": "[^/]*"}
_DEFAULTS = {
    "data": [],
    "declared_inputs": [],
    "declared_names": [],
    "deps": [],
    "full_requires": [],
    "needs_shared_inputs": True,
    "optional_tools": [],
    "parts": [],
    "profile": "fast",
    "requires": [],
    "runs_on_names_alone": True,
    "shared_inputs": [],
    "skip_reason": "no_inputs",
    "slice": None,
    "slice_keys": [],
    "streams": [],
    "timeout_seconds": 120,
    "tools": [],
}


def _evaluate(file, package, targets):
    """The Starlark in these files is also Python."""

    def declare(kind):
        def rule(name, **attrs):
            targets[name] = SimpleNamespace(**{**_DEFAULTS, **attrs}, name=name, kind=kind, package=package)

        return rule

    def load(label, *symbols):
        if label.startswith(("//rules", "//tools", "@")):
            scope.update({symbol: declare(symbol) for symbol in symbols})
        else:
            folder, _, name = label.removeprefix("//").partition(":")
            scope.update(
                {symbol: _evaluate(CHECKOUT / (folder or package) / name, package, {})[symbol] for symbol in symbols}
            )

    def glob(patterns, **_):
        return [
            str(path.relative_to(file.parent)) for pattern in patterns for path in sorted(file.parent.glob(pattern))
        ]

    scope = {"load": load, "glob": glob}
    exec(file.read_text(), scope)
    return scope


@cache
def declarations_in(package):
    targets = {}
    _evaluate(CHECKOUT / package / "BUILD.bazel", package, targets)
    return targets


def declaration(label):
    package, _, name = label.removeprefix("//").partition(":")
    return declarations_in(package)[name or package.rpartition("/")[2]]


@cache
def default_probes():
    labels = _evaluate(CHECKOUT / "probes/defaults.bzl", "probes", {})["DEFAULT_PROBES"]
    return {probe.name: probe for probe in map(declaration, labels)}


@cache
def _regexes(patterns):
    """One for each group."""
    sources = {}
    for pattern in patterns:
        group, _, rest = pattern[1:].partition("/") if pattern.startswith("@") else ("", "", pattern)
        pieces = re.split(r"(\*\*/|\*\*|\*)", pattern.lower()) if rest else ["**"]
        sources.setdefault(group, []).append("".join(_WILDCARDS.get(piece) or re.escape(piece) for piece in pieces))
    return {group: re.compile("|".join(each), re.DOTALL) for group, each in sources.items()}


def _selected(patterns, entries):
    regexes = _regexes(tuple(patterns))
    return {each[0]: each for each in entries if each[3] in regexes and regexes[each[3]].fullmatch(each[0].lower())}


def select(patterns, entries):
    """`rules/private/patterns.bzl` by plain means. Entries are (path, kind, location, group)."""
    found = _selected((pattern for pattern in patterns if not pattern.startswith("!")), entries)
    excluded = _selected((pattern[1:] for pattern in patterns if pattern.startswith("!")), found.values())
    return [found[path] for path in sorted(found.keys() - excluded.keys())]
