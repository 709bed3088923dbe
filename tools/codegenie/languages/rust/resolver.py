"""Resolves Rust paths to the file of the innermost module that they name."""

from codegenie import sdk
from codegenie.languages.graph import NOT_FOUND, Files, Graph, Package, Resolution, Unknown
from codegenie.languages.rust.crates import CargoPackage, is_discovered_root, read_packages
from codegenie.languages.rust.modules import Module, ModuleTree, RustFile
from codegenie.sdk.folders import prefix_of
from codegenie.sdk.paths import folder_of, join, nearest

_STANDARD = ("std", "core", "alloc", "proc_macro", "test")
_DEEPEST = 32
_NO_PACKAGE = CargoPackage("", "", frozenset(), {}, is_2015=False)

# What a name stands for: modules of ours, another's crate, or, if the list is empty, an item that is no module.
_Meaning = list[Module] | Package


class _Resolver:
    def __init__(self, packages: dict[str, CargoPackage], tree: ModuleTree) -> None:
        self._packages, self._tree = packages, tree
        self._members: dict[tuple[Module, str], _Meaning] = {}
        self._depth = 0

    def _package(self, module: Module) -> CargoPackage:
        return self._packages.get(nearest(module.root.file, self._packages) or "", _NO_PACKAGE)

    def _library(self, package: CargoPackage) -> list[Module]:
        return [self._tree.scopes[package.library][""]] if package.library in self._tree.scopes else []

    def _crate(self, name: str, module: Module) -> _Meaning:
        package = self._package(module)
        if dependency := package.dependencies.get(name):
            ours = self._library(self._packages.get(dependency.folder or "", _NO_PACKAGE))
            return ours or Package(dependency.package)
        if name in _STANDARD:
            return Package(name, standard=True)
        if name == package.library_name:
            return self._library(package)
        declared = [path for path in module.root.bindings.get(name, ()) if path.startswith("::")]  # `extern crate`.
        if declared == ["::self"]:
            return [module.root]
        return self._member(module.root, name) if declared else []

    def _bound(self, module: Module, name: str) -> _Meaning:
        meanings = [self._walk(path, module)[1] for path in module.bindings.get(name, ())]
        if name not in module.bindings:
            globbed = [self._walk(path, module)[1] for path in module.bindings.get("*", ())]
            meanings = [self._member(module, name) for found in globbed if isinstance(found, list) for module in found]
        ours = [meant for meaning in meanings if isinstance(meaning, list) for meant in meaning]
        return list(dict.fromkeys(ours)) or next((meaning for meaning in meanings if isinstance(meaning, Package)), [])

    def _member(self, module: Module, name: str) -> _Meaning:
        if name in ("self", "super"):
            return [module] if name == "self" else [module.parent] if module.parent else []
        if name in module.children:
            return module.children[name]
        if (module, name) not in self._members and self._depth < _DEEPEST:
            self._members[module, name] = []  # Set first, since globs may form a cycle.
            self._depth += 1
            self._members[module, name] = self._bound(module, name)
            self._depth -= 1
        return self._members.get((module, name), [])

    def _start(self, name: str, module: Module) -> _Meaning:
        if name == "crate":
            return [module.root]
        from_root = module.root.children.get(name, []) if self._package(module).is_2015 else []
        return self._member(module, name) or from_root or self._crate(name, module)

    def _walk(self, path: str, module: Module) -> tuple[_Meaning, _Meaning]:
        """The last module on the path, and what the whole path stands for."""
        first, *rest = path.removeprefix("::").split("::")
        if path.startswith("::"):
            current = self._crate(first, module) or module.root.children.get(first, [])
        else:
            current = self._start(first, module)
        for name in rest:
            if isinstance(current, Package):
                break
            members = [self._member(module, name) for module in current]
            following = list(
                dict.fromkeys(candidate for found in members if isinstance(found, list) for candidate in found)
            )
            if not following:
                return current, next((member for member in members if isinstance(member, Package)), [])
            current = following
        return current, current

    def resolve(self, path: str, module: Module) -> Resolution | None:
        found, _ = self._walk(path, module)
        if isinstance(found, Package):
            return found
        return Files(tuple(candidate.file for candidate in found)) if found else None

    def unknown_use(self, path: str, module: Module) -> Resolution | None:
        """A `use` that starts with no module or declared crate."""
        first = path.removeprefix("::").partition("::")[0]
        if path == "::self":  # `extern crate self as name`
            return None
        if first in ("self", "super") or first in module.children:
            return NOT_FOUND
        is_local_item = first[:1].isupper() or ("::" not in path and self._package(module) is not _NO_PACKAGE)
        return None if is_local_item else Package(first)


def _plant(tree: ModuleTree, files: dict[str, RustFile], packages: dict[str, CargoPackage]) -> None:
    """Adds the libraries, then the other crates, and then the files that no `mod` names, outermost first."""
    libraries = [package.library for package in packages.values() if package.library in files]
    stated = {root for package in packages.values() for root in package.other_roots}
    homes = {path: nearest(path, packages) for path in files}
    others = [
        path
        for path, home in homes.items()
        if path in stated
        or (is_discovered_root(path[len(prefix_of(home)) :]) if home else path.endswith(("lib.rs", "main.rs")))
    ]
    for path in libraries + others:
        tree.add_root(path, folder_of(path))
    owners = {scopes[""].folder: scopes[""] for scopes in tree.scopes.values()}
    owners |= {folder_of(path): tree.scopes[path][""] for path in reversed(libraries + others)}
    for path in sorted(
        files.keys() - tree.scopes.keys(),
        key=lambda candidate: (candidate.count("/") - candidate.endswith("/mod.rs"), candidate),
    ):
        folder = path.removesuffix("/mod.rs").removesuffix(".rs")
        # A macro may declare it, so it is taken to be where its place suggests.
        parent = owners.get(folder_of(folder))
        tree.add_root(path, folder if parent else folder_of(path), parent)


def link(probe: sdk.Probe, files: dict[str, RustFile], graph: Graph) -> None:
    paths, packages = frozenset(probe.names), read_packages(probe, probe.files)
    tree = ModuleTree(files, paths, graph)
    _plant(tree, files, packages)
    resolver = _Resolver(packages, tree)
    for path, file in files.items():
        scopes = tree.scopes[path]
        written = [use[1] for use in file["uses"]] + [use[1] for use in file["paths"]]
        starts = {used.removeprefix("::").partition("::")[0] for used in written}
        for start in sorted({"crate", "super", *starts} - scopes[""].children.keys() - {"self"}):
            if resolution := resolver.resolve(start, scopes[""]):
                graph.name_module(path, start, resolution)
        for scope, used, _, line in file["uses"]:
            module = scopes.get(scope, scopes[""])
            if resolution := resolver.resolve(used, module) or resolver.unknown_use(used, module):
                graph.add(path, used, line, resolution)
        for scope, used, line in file["paths"]:
            if resolution := resolver.resolve(used, scopes.get(scope, scopes[""])):
                graph.add(path, used, line, resolution)
        for included, line in file["includes"]:
            target = join(folder_of(path), included)
            missing = NOT_FOUND if target else Unknown("outside_repository")
            graph.add(path, included, line, Files((target,)) if target and target in paths else missing)
