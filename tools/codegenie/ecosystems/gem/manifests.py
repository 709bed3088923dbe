"""Gemfile, gemspec files and Gemfile.lock."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from codegenie import sdk
from codegenie.ecosystems import locks
from codegenie.ecosystems.lock_graph import Copy
from codegenie.ecosystems.reading import Reading
from codegenie.sdk.paths import ROOT, join
from codegenie.syntax import trees
from codegenie_schemas.slices.manifests import Dependency, LockDifference, LockNotApplicable, Manifest, Scope, Source

if TYPE_CHECKING:
    from tree_sitter import Node

_LOCKFILES = {"Gemfile": "Gemfile.lock", "gems.rb": "gems.locked"}
_ENTRY = re.compile(r"( {2}| {4}| {6})([^\s(!]+)(?: \((.*)\))?!?\s*")
_ADDERS: dict[str, Scope] = {
    "add_dependency": "runtime",
    "add_runtime_dependency": "runtime",
    "add_development_dependency": "dev",
}
_RUNS_MORE_RUBY = ("eval_gemfile", "eval", "instance_eval", "load", "send", "public_send")
_BRANCHES = ("if", "unless", "if_modifier", "unless_modifier", "case")


def parse_lock(text: str) -> locks.Lock:
    lock, section = locks.Lock("gem", "bundler", requested={ROOT: {}}), ""
    needs: list[str] = []
    revision = ""
    for line, raw in enumerate(text.split("\n"), start=1):
        entry = _ENTRY.fullmatch(raw)
        if raw[:1].strip():
            needs, revision = [], ""
            if not re.fullmatch("[A-Z ]+", section := raw.strip()):
                raise sdk.InputError("Expected the name of a section", line)
        elif section == "BUNDLED WITH" and raw.strip():
            lock.format_version = raw.strip()
        elif entry and section == "DEPENDENCIES":
            lock.requested[ROOT][entry[2]] = entry[3] or ""
        elif raw.startswith("  revision:"):
            revision = raw
        elif entry and len(entry[1]) == 6:
            needs.append(entry[2])
        elif entry and entry[3] and section in ("GEM", "GIT") and len(entry[1]) == 4:
            version, _, platform = entry[3].partition("-")
            lock.packages.add((entry[2], version))
            lock.graph.copies[f"{entry[2]} {entry[3]}"] = Copy(entry[2], version, needs := [], revision)
            if platform:
                lock.native[entry[2]] = "platform_binaries"
    lock.graph.link_by_name()
    return lock


def _values(node: "Node | None") -> list[str | None]:
    """The strings and symbols in an expression; None for each part that is computed."""
    if node is None or node.type == "comment":
        return []
    if node.type in ("array", "string_array", "symbol_array"):
        return [value for child in node.named_children for value in _values(child)]
    if node.type == "call" and trees.text_of(node.child_by_field_name("method")) == "freeze":
        return _values(node.child_by_field_name("receiver"))
    if node.type in ("simple_symbol", "hash_key_symbol"):
        return [trees.text_of(node).lstrip(":")]
    is_text = node.type in ("string", "bare_string", "bare_symbol")
    if is_text and all(child.type != "interpolation" for child in node.named_children):
        return ["".join(map(trees.text_of, node.named_children))]
    return [None]


class _Call(NamedTuple):
    method: str  # An assignment to an attribute ends in "=".
    values: list[str | None]
    options: dict[str, list[str | None]]  # Its own, over those that the blocks around it stand for.
    line: int
    has_receiver: bool = False


def _call(node: "Node", outer: dict[str, list[str | None]]) -> _Call:
    line = node.start_point[0] + 1
    if node.type == "assignment":
        attribute = trees.text_of(node.child_by_field_name("left")).rpartition(".")[2]
        return _Call(attribute + "=", _values(node.child_by_field_name("right")), outer, line)
    values, options = [], dict(outer)
    for argument in getattr(node.child_by_field_name("arguments"), "named_children", []):
        if argument.type == "pair":
            key = "".join(filter(None, _values(argument.child_by_field_name("key"))))
            options[key.removesuffix("s")] = _values(argument.child_by_field_name("value"))
        else:
            values += _values(argument)
    return _Call(
        trees.text_of(node.child_by_field_name("method")),
        values,
        options,
        line,
        trees.text_of(node.child_by_field_name("receiver")) not in ("", "self", "Kernel"),
    )


def _calls(text: str, outer: dict[str, list[str | None]]) -> Iterator[_Call]:
    root = trees.parse("ruby", text.encode())
    pending: list[tuple[Node, dict[str, list[str | None]]]] = [(root, outer)]
    while pending:
        node, options = pending.pop()
        if node.is_error or (node.has_error and not any(child.has_error for child in node.named_children)):
            raise sdk.InputError("Invalid Ruby syntax", node.start_point[0] + 1)
        if node.type in ("call", "assignment"):
            yield (call := _call(node, options))
            key = call.method.removesuffix("s")
            if key in ("group", "platform", "path", "git", "github"):
                options = options | {key: [*options.get(key, []), *call.values]}
        elif node.type == "identifier" and trees.text_of(node) == "gemspec":
            yield _Call("gemspec", [], options, node.start_point[0] + 1)
        elif node.type in _BRANCHES:
            options = options | {"if": [trees.text_of(node.child_by_field_name("condition")) or "case"]}
        pending += [(child, options) for child in reversed(node.named_children)]


def _dependency(call: _Call, name: str, file: sdk.SourceFile, manifest: sdk.SourceFile) -> Dependency:
    groups = [group for group in call.options.get("group", []) if group]
    for_development = groups and not {"default", "production", "staging"}.intersection(groups)
    path = next(iter(call.options.get("path", [])), None)
    source: Source = (
        "path" if "path" in call.options else "git" if {"git", "github"} & call.options.keys() else "registry"
    )
    conditions = [*call.options.get("if", []), *call.options.get("platform", [])]
    return Dependency(
        name=name,
        constraint=None if None in call.values else ", ".join(filter(None, call.values[1:])),
        scope=_ADDERS.get(call.method) or ("test" if groups == ["test"] else "dev" if for_development else "runtime"),
        line=call.line,
        source=source,
        folder=join(file.folder, path) if path else None,
        declared_in=None if file is manifest else file.path,
        group=", ".join(groups) or None,
        condition=", ".join(filter(None, conditions)) or None,
    )


def _clauses(constraint: str) -> set[str]:
    return {clause.replace(" ", "").removeprefix("=") for clause in constraint.split(",")} - {"", ">=0"}


def _differences(dependencies: list[Dependency], recorded: dict[str, str], is_whole: bool) -> Iterator[LockDifference]:
    for dependency in dependencies:
        locked = recorded.get(dependency.name)
        is_edited = (
            locked is not None
            and dependency.constraint is not None
            and _clauses(locked) != _clauses(dependency.constraint)
        )
        if not dependency.condition and (locked is None or is_edited):
            yield LockDifference(name=dependency.name, declared=dependency.constraint or "", locked=locked)
    if is_whole:
        yield from locks.dropped(dependencies, recorded)


def _with_included(
    reading: Reading, file: sdk.SourceFile, outer: dict[str, list[str | None]], seen: set[str]
) -> Iterator[tuple[sdk.SourceFile, _Call]]:
    """A file's calls, with those of each file that it includes in place of the `eval_gemfile`."""
    seen.add(file.path)
    for call in file.parse(lambda text: list(_calls(text, outer))):
        if call.method != "eval_gemfile" or not (call.values and call.values[0]):
            yield file, call
            continue
        path = join(file.folder, call.values[0])
        # A file of such a name would be among the inputs, so this is a developer's own, which git does not have.
        is_optional = "if" in call.options and "gemfile" in (path or "").lower() and path not in reading.probe.by_path
        if path not in seen and not is_optional:
            with reading.probe.reading(file):
                yield from _with_included(reading, reading.probe.referenced(path, file, call.line), call.options, seen)
                continue
        if path not in seen:
            yield file, call._replace(method="gemspec")  # Like that, it may account for gems in the lockfile.


def _manifest(reading: Reading, file: sdk.SourceFile) -> Manifest:
    found, dependencies = list(_with_included(reading, file, {}, set())), []
    calls = [call for _, call in found]
    is_whole = not any(call.method == "gemspec" for call in calls)
    for source, call in found:
        declares = call.method == "gem" or call.method in _ADDERS
        if declares and call.values and call.values[0]:
            dependencies.append(_dependency(call, call.values[0], source, file))
        elif declares or (call.method in _RUNS_MORE_RUBY and not call.has_receiver and file.name in _LOCKFILES):
            is_whole = False
            reading.warn_unknown("A gem's name" if declares else "What this statement adds", source.path, call.line)
    settings = {call.method: ", ".join(filter(None, call.values)) or None for call in reversed(calls)}
    ruby, is_gemfile = settings.get("ruby") or settings.get("required_ruby_version="), file.name in _LOCKFILES
    lockfiles = reading.present(file.folder, _LOCKFILES[file.name]) if is_gemfile else []
    lock = reading.locks.get(lockfiles[0]) if lockfiles else None

    def compare(lock: locks.Lock) -> Iterator[LockDifference]:
        return _differences(dependencies, lock.requested[ROOT], is_whole)

    return Manifest(
        path=file.path,
        ecosystem="gem",
        folder=file.folder,
        manager="bundler",
        manager_version=lock.format_version if lock else None,
        manager_evidence=lockfiles[0] if lock else None,
        name=None if is_gemfile else settings.get("name=") or file.name.removesuffix(".gemspec"),
        version=None if is_gemfile else settings.get("version="),
        engines={"ruby": ruby} if ruby else {},
        dependencies=dependencies,
        lock=locks.state(lockfiles, reading.locks, dependencies, compare) if is_gemfile else LockNotApplicable(),
    )


def read(reading: Reading) -> None:
    reading.read_locks(dict.fromkeys(_LOCKFILES.values(), parse_lock))
    files = reading.named(*_LOCKFILES) + reading.ending(".gemspec")
    reading.manifests += reading.parse_each(files, lambda file: _manifest(reading, file)).values()
