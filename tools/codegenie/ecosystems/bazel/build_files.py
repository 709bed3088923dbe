"""Reads the calls that make targets from each BUILD file, through the repository's own macros."""

import ast
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from codegenie.ecosystems.bazel.evaluator import Evaluator, Function, Scope
from codegenie.ecosystems.bazel.labels import is_marked, parse_label
from codegenie.ecosystems.bazel.modules import Module, file_name, strings_in, syntax_of
from codegenie.ecosystems.bazel.values import BUILTINS, Partial, Undecided, texts_in
from codegenie.sdk.paths import ROOT, ancestors, matches

_MAKE_NO_TARGET = ("package", "licenses", "package_group", "exports_files", "visibility")
_DEFINE_RULES = ("rule", "macro")


@dataclass
class Call:
    rule: str
    name: str
    attributes: Mapping[str, object]
    line: int
    is_test: bool = False
    is_exact: bool = True  # False if it stands for targets that only Bazel could name.


@dataclass(eq=False)
class _Rule:
    """One that the repository defines."""

    hidden: list[str]  # The labels in its attributes' defaults.
    is_test: bool
    is_macro: bool
    name: str = "rule"


@dataclass
class StarlarkFile:
    module: Module
    package: str
    scope: Scope = field(default_factory=dict)
    loads: set[str] = field(default_factory=set)  # Paths, at any remove.
    labels: set[str] = field(default_factory=set)  # All that it and those spell out.
    calls: list[Call] = field(default_factory=list)
    undecided: list[int] = field(default_factory=list)  # Lines.


def _as_glob(pattern: str) -> str:
    """Bazel's globs have only `*` and `**`."""
    return "".join(f"\\{character}" if character in "?[]{}\\" else character for character in pattern)


def _may_make_a_test(function: object) -> bool:
    return isinstance(function, Function) and "_test'" in ast.dump(function.node)


class _Host:
    def __init__(self, file: StarlarkFile) -> None:
        self._file, self.line = file, 0

    def _glob(
        self, include: Iterable[str] = (), exclude: Iterable[str] = (), exclude_directories: int = 1, **_: object
    ) -> list[str]:
        names = self._file.module.package_files[self._file.package]
        if not exclude_directories:
            names = sorted({*names, *(folder for name in names for folder in ancestors(name))} - {ROOT})
        wanted, unwanted = list(map(_as_glob, include)), list(map(_as_glob, exclude))
        found = (name for name in names if any(matches(pattern, name) for pattern in wanted))
        return [name for name in found if not any(matches(pattern, name) for pattern in unwanted)]

    def unknown_name(self, name: str) -> Any:
        return BUILTINS.get(name) or Partial(name=name)

    def _add(self, rule: str, named: dict[str, Any], hidden: Iterable[str], *, is_test: bool, is_exact: bool) -> None:
        if not isinstance(name := named["name"], str):
            raise Undecided
        self._file.calls.append(Call(rule, name, named | {"hidden": list(hidden)}, self.line, is_test, is_exact))

    def _call_foreign(self, callee: Partial, positional: list[Any], named: dict[str, Any]) -> object:
        match callee.name:
            case "glob":
                return self._glob(*positional, **named)
            case "package_name":
                return self._file.package
            case "package_relative_label" | "Label":
                return positional[0]
            case "existing_rules" | "existing_rule" | "subpackages":
                raise Undecided
            case name if name in _DEFINE_RULES:
                hidden = list(filter(is_marked, texts_in([positional, named])))
                is_test = named.get("test") is True or (
                    name == "macro" and _may_make_a_test(named.get("implementation"))
                )
                return _Rule(hidden, is_test, name == "macro")
            case name if "name" in named and name not in _MAKE_NO_TARGET:
                # Another module's macro is read as the rule that its call looks like.
                if name == "ts_project":  # It has defaults that name files.
                    named = {"srcs": self._glob(["**/*.ts", "**/*.tsx"]), "tsconfig": "tsconfig.json"} | named
                is_suite = name != "test_suite" and name.endswith(("_tests", "_test_suite"))
                self._add(
                    name,
                    named,
                    texts_in(callee.parts),
                    is_test=is_suite or name.endswith("_test"),
                    is_exact=not is_suite,
                )
        return Partial([*callee.parts, positional, list(named.values())])

    def call(self, callee: object, positional: list[Any], named: dict[str, Any], attempt: Callable[[], Any]) -> Any:
        if isinstance(callee, Partial):
            return self._call_foreign(callee, positional, named)
        if isinstance(callee, _Rule):
            hidden = self._file.labels if callee.is_macro else callee.hidden
            is_test = callee.is_test or (callee.is_macro and "test" in callee.name)
            return self._add(callee.name, named, hidden, is_test=is_test, is_exact=not callee.is_macro)
        if not (isinstance(callee, Function) and "name" in named):
            return attempt()
        made = len(self._file.calls)
        try:
            return attempt()
        except Undecided:
            # It may make any targets, from its arguments and from any label that the loaded files hold.
            del self._file.calls[made:]
            rule = getattr(callee.node, "name", "macro")
            return self._add(
                rule, named, self._file.labels, is_test="test" in rule or _may_make_a_test(callee), is_exact=False
            )


def _is_load(statement: ast.stmt) -> ast.Call | None:
    call = statement.value if isinstance(statement, ast.Expr) else None
    return call if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "load" else None


def _assigned(statement: ast.stmt) -> Iterator[str]:
    targets = statement.targets if isinstance(statement, ast.Assign) else []
    return (node.id for target in targets for node in ast.walk(target) if isinstance(node, ast.Name))


class StarlarkFiles:
    def __init__(self, modules: Mapping[str, Module]) -> None:
        self._modules = modules
        self._read: dict[str, StarlarkFile] = {}

    def _absolute(self, text: str, file: StarlarkFile) -> str:
        label = parse_label(text, file.package)
        return str(label) if label else text

    def _load(self, call: ast.Call, into: StarlarkFile) -> None:
        source, *symbols = (getattr(argument, "value", "") for argument in call.args)
        names = {symbol: symbol for symbol in symbols} | {
            str(keyword.arg): getattr(keyword.value, "value", "") for keyword in call.keywords
        }
        label, loaded = parse_label(str(source), into.package), None
        if label and (module := self._modules.get(into.module.repositories.get(label.repository, ""))):
            loaded = self.read(module, file_name(label), label.package)
            into.loads |= {module.path(file_name(label)), *loaded.loads}
            into.labels |= loaded.labels
        for own, theirs in names.items():
            into.scope[own] = loaded.scope[theirs] if loaded and theirs in loaded.scope else Partial(name=theirs)

    def _pin_labels(self, tree: ast.Module, file: StarlarkFile) -> None:
        """`Label(":x")` and an attribute's default mean the package of the file that holds them, wherever they are used."""
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Label":
                for argument in (argument for argument in node.args if isinstance(argument, ast.Constant)):
                    argument.value = self._absolute(str(argument.value), file)
            elif isinstance(node, ast.Call) and getattr(node.func, "attr", "").startswith("label"):
                defaults = (keyword.value for keyword in node.keywords if keyword.arg == "default")
                for text in (part for default in defaults for part in ast.walk(default)):
                    if isinstance(text, ast.Constant) and isinstance(text.value, str):
                        text.value = self._absolute(text.value, file)

    def _run(self, tree: ast.Module, file: StarlarkFile, *, is_build_file: bool) -> None:
        host = _Host(file)
        evaluator = Evaluator(host)
        self._pin_labels(tree, file)
        if not is_build_file:
            statements = (statement for statement in tree.body if not _is_load(statement))
            file.labels |= {
                text for node in statements for text in strings_in(node) if is_marked(text) and " " not in text
            }
        for statement in tree.body:
            host.line = statement.lineno
            if call := _is_load(statement):
                self._load(call, file)
                continue
            try:
                evaluator.run(statement, file.scope)
            except Undecided:
                used = [file.scope.get(node.id) for node in ast.walk(statement) if isinstance(node, ast.Name)]
                spelled = [*strings_in(statement), *texts_in(used)]
                file.scope.update(dict.fromkeys(_assigned(statement), Partial([*spelled])))
                file.labels |= set(filter(is_marked, spelled))
                file.undecided.append(statement.lineno)
            for name in _assigned(statement):
                if isinstance(rule := file.scope.get(name), _Rule) and rule.name == "rule":
                    rule.name = name

    def read(self, module: Module, name: str, package: str) -> StarlarkFile:
        """A file that is missing or cannot be read is undecided from its first line."""
        if (path := module.path(name)) not in self._read:
            self._read[path] = file = StarlarkFile(module, package, undecided=[1])
            if source := module.source(name):
                with module.probe.reading(source):
                    tree = syntax_of(source)
                    file.undecided.clear()
                    self._run(tree, file, is_build_file=not name.endswith((".bzl", ".scl")))
        return self._read[path]
