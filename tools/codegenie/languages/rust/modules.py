"""The tree of modules that `mod` declarations make of a repository's Rust files."""

from dataclasses import dataclass, field
from typing import TypedDict

from codegenie.languages.graph import NOT_FOUND, Files, Graph
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import folder_of, join


class RustFile(TypedDict):
    """A scope is the inline modules around an item, joined by `::`."""

    modules: list[tuple[str, str, list[str], bool, int]]  # Scope, name, `path` attributes, whether inline, line.
    uses: list[tuple[str, str, str, int]]  # Scope, path, the name that it binds or `*`, line.
    paths: list[tuple[str, str, int]]  # The qualified names in code: scope, path, line.
    includes: list[tuple[str, int]]


@dataclass(eq=False)
class Module:
    file: str
    folder: str  # Where the files of its children lie.
    parent: "Module | None"
    # A name has several modules, or several paths, when `cfg` chooses among them.
    children: dict[str, list["Module"]] = field(default_factory=dict)
    bindings: dict[str, list[str]] = field(default_factory=dict)  # What its `use`s bind; globs are under `*`.

    @property
    def root(self) -> "Module":
        module = self
        while module.parent:
            module = module.parent
        return module


class ModuleTree:
    def __init__(self, files: dict[str, RustFile], paths: frozenset[str], graph: Graph) -> None:
        self._files, self._paths, self._graph = files, paths, graph
        self.scopes: dict[str, dict[str, Module]] = {}  # By file: its own module under "", and its inline ones.

    def _module_of(self, path: str, folder: str, parent: Module | None, pending: list[Module]) -> Module:
        """A file that several crates share is read once, as part of the first."""
        if path not in self.scopes:
            self.scopes[path] = {"": Module(path, folder, parent)}
            pending.append(self.scopes[path][""])
        return self.scopes[path][""]

    def _places(self, parent: Module, name: str, attributes: list[str], is_top_level: bool) -> list[tuple[str, str]]:
        """The files of `mod name;`, each with the folder of its children."""
        base = folder_of(parent.file) if is_top_level else parent.folder
        stated = [
            path
            for attribute in attributes
            if (path := join(base, attribute.replace("\\", "/"))) and path in self._paths
        ]
        folder = prefix_of(parent.folder) + name
        usual = [(path, folder) for path in (f"{folder}.rs", f"{folder}/mod.rs") if path in self._paths]
        places = [(path, folder_of(path)) for path in stated]
        is_optional = "" in attributes and not any(path in stated for path, _ in usual)
        return places + usual[:1] if is_optional or not places else places

    def _read(self, path: str, pending: list[Module]) -> None:
        scopes = self.scopes[path]
        for scope, name, attributes, is_inline, line in self._files[path]["modules"]:
            parent = scopes.get(scope, scopes[""])
            children = parent.children.setdefault(name, [])
            if is_inline:
                base = folder_of(path) if attributes and not scope else parent.folder
                inline = Module(path, join(base, attributes[0] if attributes else name) or base, parent)
                children.append(scopes.setdefault(f"{scope}::{name}" if scope else name, inline))
                continue
            places = self._places(parent, name, attributes, not scope)
            children += [self._module_of(file, folder, parent, pending) for file, folder in places]
            resolution = Files(tuple(file for file, _ in places)) if places else NOT_FOUND
            self._graph.add(path, name, line, resolution)
            self._graph.name_module(path, f"mod {scope}::{name}" if scope else f"mod {name}", resolution)
        for scope, used, name, _ in self._files[path]["uses"]:
            scopes.get(scope, scopes[""]).bindings.setdefault(name, []).append(used)

    def add_root(self, path: str, folder: str, parent: Module | None = None) -> None:
        pending: list[Module] = []
        self._module_of(path, folder, parent, pending)
        while pending:
            if (module := pending.pop()).file in self._files:
                self._read(module.file, pending)
