"""setup.cfg, and what is literal in setup.py."""

import ast
import re

from codegenie import sdk
from codegenie.ecosystems.pypi import requirements_file
from codegenie.ecosystems.pypi.draft import Draft
from codegenie.sdk.paths import join
from codegenie.syntax import python_literals
from codegenie.syntax.ini import parse_ini
from codegenie_schemas.slices.manifests import Scope

_OPTIONS: dict[str, Scope] = {"install_requires": "runtime", "setup_requires": "build", "tests_require": "test"}
_FINDERS = ("find_packages", "find_namespace_packages")


def _entries(text: str) -> list[str]:
    return [entry for line in text.split("\n") if (entry := re.split(r"(?:^|\s)#", line)[0].strip())]


def _pairs(entries: list[str]) -> dict[str, str]:
    return {name.strip(): target.strip() for name, _, target in (entry.partition("=") for entry in entries) if target}


def _sections(text: str) -> dict[str, dict[str, str]]:
    sections = parse_ini(text).items()
    return {name: {key.replace("-", "_"): value for key, value in section.items()} for name, section in sections}


def read_cfg(probe: sdk.Probe, file: sdk.SourceFile) -> Draft | None:
    """None if it holds only other tools' settings."""
    text = file.text()
    sections = _sections(text)
    metadata, options = sections.get("metadata", {}), sections.get("options", {})
    if "name" not in metadata and not any(name.startswith("options") for name in sections):
        return None
    version = metadata.get("version", "")
    draft = Draft(probe, file.path, file.folder, name=metadata.get("name"), python=options.get("python_requires"))
    draft.version = version if version and ":" not in version else None
    draft.scripts = _pairs(_entries(sections.get("options.entry_points", {}).get("console_scripts", "")))
    draft.roots = sections.get("options.packages.find", {}).get("where", "").split()
    draft.package_folders = _pairs(_entries(options.get("package_dir", "")))
    lists: list[tuple[str, Scope, str | None]] = [
        (options.get(key, ""), scope, None) for key, scope in _OPTIONS.items()
    ]
    lists += [(value, "optional", extra) for extra, value in sections.get("options.extras_require", {}).items()]
    lines = {entry: number for number, line in enumerate(text.split("\n"), start=1) for entry in _entries(line)}
    for value, scope, group in lists:
        if value.strip().startswith("file:"):
            for path in value.strip().removeprefix("file:").split(","):
                with probe.reading(file):
                    other = probe.referenced(join(file.folder, path.strip()), file)
                    requirements_file.include(draft, other, scope, group)
            continue
        for entry in _entries(value if "\n" in value else value.replace(";", "\n")):
            draft.require(entry, scope, lines.get(entry), group)
    return draft


class _SetupCall:
    def __init__(self, draft: Draft, module: ast.Module) -> None:
        self._draft, self._literals = draft, python_literals.Literals(module)

    def _unknown(self, node: ast.expr) -> None:
        message = "Part of the arguments of setup() cannot be known without running the file"
        self._draft.probe.warn("not_static", message, self._draft.path, node.lineno)

    def _mapping(self, node: ast.expr | None, *, must_know: bool = True) -> dict[str, ast.expr]:
        if node is None:
            return {}
        pairs: list[tuple[str | None, ast.expr]]
        match self._literals.follow(node):
            case ast.Dict(keys, values):
                pairs = [(self._literals.text(key), value) for key, value in zip(keys, values, strict=True)]
            case ast.Call(ast.Name("dict"), [], keywords):
                pairs = [(keyword.arg, keyword.value) for keyword in keywords]
            case _:
                pairs = [(None, node)]
        if must_know and (self._literals.is_changed_later(node) or any(key is None for key, _ in pairs)):
            self._unknown(node)
        return {key: value for key, value in pairs if key is not None}

    def _require(self, node: ast.expr, scope: Scope, group: str | None = None) -> None:
        strings, computed = self._literals.items(node)
        for text, line in strings:
            for entry in _entries(text):
                self._draft.require(entry, scope, line, group)
        for part in computed:
            self._unknown(part)

    def _read_layout(self, given: dict[str, ast.expr]) -> None:
        for package, value in self._mapping(given.get("package_dir"), must_know=False).items():
            if folder := self._literals.text(value):
                self._draft.package_folders[package] = folder
        for node in ast.walk(self._literals.follow(given["packages"])) if "packages" in given else ():
            if isinstance(node, ast.Call) and python_literals.callee(node) in _FINDERS:
                where = node.args[0] if node.args else python_literals.keywords(node).get("where")
                self._draft.roots += filter(None, [self._literals.text(where)])

    def read(self, call: ast.Call) -> None:
        draft, given = self._draft, python_literals.keywords(call)
        for spread in (keyword.value for keyword in call.keywords if keyword.arg is None):
            given |= self._mapping(spread)
        keys = ("name", "version", "python_requires")
        draft.name, draft.version, draft.python = (self._literals.text(given.get(key)) for key in keys)
        for key, scope in _OPTIONS.items():
            if key in given:
                self._require(given[key], scope)
        for extra, value in self._mapping(given.get("extras_require")).items():
            self._require(value, "runtime" if extra.startswith(":") else "optional", extra)
        self._read_layout(given)
        entry_points = given.get("entry_points")
        if isinstance(entry_points, ast.Dict) and (commands := self._mapping(entry_points).get("console_scripts")):
            draft.scripts = _pairs([text for text, _ in self._literals.items(commands)[0]])


def read_py(probe: sdk.Probe, file: sdk.SourceFile) -> Draft | None:
    """None if it is an ordinary module that happens to have the name."""
    text = file.text()
    # Some projects import `setup` from a wrapper of their own.
    if not re.search(r"(?m)setuptools|distutils|skbuild|^setup\(\s*(?:name|packages|package_dir)\s*=", text):
        return None
    module = python_literals.parse(text, "Python")
    calls = [
        node for node in ast.walk(module) if isinstance(node, ast.Call) and python_literals.callee(node) == "setup"
    ]
    if not calls:
        return None
    draft = Draft(probe, file.path, file.folder, plugins=["setuptools"])
    _SetupCall(draft, module).read(max(calls, key=lambda call: len(call.keywords)))
    return draft
