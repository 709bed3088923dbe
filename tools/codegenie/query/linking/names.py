"""Looks names up in scopes, modules, namespaces and classes."""

from collections.abc import Callable, Iterator

from codegenie.languages import records
from codegenie.languages.namespaces import outward
from codegenie.languages.records import NO_DEFINITION, TYPE_KINDS, Definition
from codegenie.query.linking import libraries
from codegenie.query.linking.code import Code, Definer, File, reader_of, space_of
from codegenie.query.linking.values import LOST, Instance, Module, Outside, Symbol, Unknown, Values, merged, symbols_in
from codegenie.sdk.paths import folder_of, join, name_of


class Names:
    """`evaluate` gives what an expression means, and `resolve` also follows variables and aliases to what they hold."""

    def __init__(
        self, code: Code, evaluate: Callable[[File, int], Values], resolve: Callable[[File, int], Values]
    ) -> None:
        self.code, self._evaluate, self._resolve = code, evaluate, resolve
        self._files: dict[str, File] = {}
        self._spaces: dict[tuple[str, str], dict[str, list[Definer]]] = {}
        self._lineages: dict[Symbol, list[Symbol | Outside | Unknown]] = {}
        self._parts: dict[Symbol, list[Symbol]] = {}

    def file(self, path: str) -> File:
        file = self._files.get(path)
        if file is None:
            file = self._files[path] = File(path, self.code)
        return file

    def definition(self, symbol: Symbol) -> Definition:
        return self.file(symbol.file).record.definitions[symbol.number]

    def qualified(self, symbol: Symbol) -> str:
        definition = self.definition(symbol)
        return ".".join(filter(None, (space_of(self.file(symbol.file).record, definition), definition.name)))

    def spaces(self, reader: str, name: str) -> dict[str, list[Definer]]:
        """The definitions of a name in one language, by the namespace or type that they lie in."""
        spaces = self._spaces.get((reader, name))
        if spaces is None:
            spaces = self._spaces[reader, name] = {}
            for definer in self.code.definers(name):
                if reader_of(definer.file) == reader:
                    spaces.setdefault(definer.space, []).append(definer)
        return spaces

    def in_space(self, user: File, space: str, name: str) -> list[Symbol]:
        """If several files define it there, those that the user is or imports."""
        symbols = [Symbol(file, number) for file, number, _ in self.spaces(user.reader, name).get(space, ())]
        symbols = [
            symbol
            for symbol in symbols
            if (definition := self.definition(symbol)).kind != "constructor"
            and (symbol.file == user.path or not definition.flags & records.FILE_PRIVATE)
        ]
        if len({symbol.file for symbol in symbols}) < 2:
            return symbols
        near = {user.path, *self.code.imports(user.path)}
        return [symbol for symbol in symbols if symbol.file in near] or symbols

    def _in_one_scope(self, file: File, scope: int, name: str, *, from_outside: bool, by_wildcard: bool) -> Values:
        linking, definitions = file.linking, file.record.definitions
        numbers = file.children.get((scope, name), ())
        is_guarded = (
            from_outside and scope < 0 and (not linking.imports_are_exported or (by_wildcard and linking.package_file))
        )
        own = [Symbol(file.path, n) for n in numbers if not is_guarded or definitions[n].flags & records.EXPORTED]
        exports = file.exports.get((scope, name), ()) if from_outside or linking.imports_are_exported else ()
        passed_on = merged(self._evaluate(file, expression) for expression in exports)
        return merged([own, passed_on]) if linking.imports_are_exported else passed_on or tuple(own)

    def in_scope(self, file: File, scope: int, name: str, *, from_outside: bool = True) -> Values:
        """In a module or one of its namespaces, and then in what that takes in whole. Empty if it is nowhere."""
        pending, seen, is_lost = [(file, scope)], {(file.path, scope)}, False
        while pending:
            current, number = pending.pop()
            is_first = len(seen) == 1 and current is file
            if found := self._in_one_scope(
                current, number, name, from_outside=from_outside or not is_first, by_wildcard=not is_first
            ):
                return found
            if name == records.DEFAULT_EXPORT or not (from_outside or current.linking.imports_are_exported):
                break
            for value in merged(self._resolve(current, star) for star in current.exports.get((number, "*"), ())):
                is_lost = is_lost or isinstance(value, Unknown)
                place = (
                    (value.file, NO_DEFINITION)
                    if isinstance(value, Module)
                    else value
                    if isinstance(value, Symbol)
                    else None
                )
                if place and place not in seen:
                    seen.add(place)
                    pending.append((self.file(place[0]), place[1]))
        return LOST if is_lost else ()

    def in_module(self, module: Module, name: str) -> Values:
        file = self.file(module.file)
        if name == "super" and (parents := file.modules.get(name)):
            return tuple(map(Module, parents))
        found = self.in_scope(file, NO_DEFINITION, name)
        package_file = file.linking.package_file
        if (
            found not in ((), LOST)
            or not package_file
            or name_of(file.path).rpartition(".")[0] != package_file.rpartition(".")[0]
        ):
            return found
        # It is a submodule, even if that is a folder with no file of its own.
        stem, extension = join(folder_of(file.path), name) or name, package_file.rpartition(".")[2]
        plain = f"{stem}.{extension}"
        return (Module(plain),) if self.file(plain).exists else merged([found, [Module(f"{stem}/{package_file}")]])

    def parts(self, symbol: Symbol) -> list[Symbol]:
        """A type and its other declarations: partial, reopened or merged ones, and the blocks that add to it."""
        if symbol not in self._parts:
            parts = self._parts[symbol] = [symbol]
            file, definition = self.file(symbol.file), self.definition(symbol)
            space = space_of(file.record, definition)
            is_shared = file.linking.shared_namespaces and not definition.flags & records.FILE_PRIVATE
            if is_shared or file.linking.open_interfaces:
                others = [
                    (at, found)
                    for at, group in self.spaces(file.reader, definition.name).items()
                    for found in group
                    if at == space or not is_shared
                ]
            else:
                others = [
                    (space, Definer(file.path, number, space))
                    for number in file.children.get((definition.parent, definition.name), ())
                ]
            for at, (path, number, _) in others if not definition.flags & records.LOCAL else ():
                other = self.definition(part := Symbol(path, number))
                if other.kind == "extension":
                    parts += [part] if symbol in self._resolve(self.file(path), other.owner) else []
                elif (
                    part != symbol
                    and at == space
                    and (is_shared or path == symbol.file)
                    and other.kind in (*TYPE_KINDS, "namespace")
                ):
                    parts.append(part)
            if definition.flags & records.LOCAL:
                definitions = enumerate(file.record.definitions)
                parts += [
                    Symbol(file.path, n)
                    for n, other in definitions
                    if other.kind == "extension" and other.name == definition.name
                ]
        return self._parts[symbol]

    def own_members(self, symbol: Symbol, name: str) -> list[Symbol]:
        file, definition = self.file(symbol.file), self.definition(symbol)
        found = [
            Symbol(part.file, number)
            for part in self.parts(symbol)
            for number in self.file(part.file).children.get((part.number, name), ())
        ]
        if found and not file.linking.separate_declarations:
            return found
        for space, definers in self.spaces(file.reader, name).items():
            for path, number, _ in definers if space.rpartition(".")[2] == definition.name else ():
                owner = self.definition(Symbol(path, number)).owner
                if owner and symbol in self._evaluate(self.file(path), owner):
                    found.append(Symbol(path, number))
        return found

    def _bases(self, symbol: Symbol) -> Iterator[Symbol | Outside | Unknown]:
        for part in self.parts(symbol):
            for base in self.definition(part).bases:
                for value in self._resolve(self.file(part.file), base.expression):
                    value = value.of if isinstance(value, Instance) else value  # noqa: PLW2901
                    if isinstance(value, Symbol) or (
                        isinstance(value, Outside) and value.last not in libraries.EMPTY_BASES
                    ):
                        yield value
                    elif not isinstance(value, Outside):
                        yield Unknown.ANYTHING

    def lineage(self, symbol: Symbol) -> list[Symbol | Outside | Unknown]:
        """It and its ancestors, each after all that derive from it."""
        if symbol not in self._lineages:
            self._lineages[symbol] = [symbol]
            chain = [
                ancestor
                for base in self._bases(symbol)
                for ancestor in (self.lineage(base) if isinstance(base, Symbol) else [base])
            ]
            self._lineages[symbol] = [
                symbol,
                *reversed([found for found in dict.fromkeys(reversed(chain)) if found != symbol]),
            ]
        return self._lineages[symbol]

    def ancestors(self, symbol: Symbol) -> list[Symbol]:
        return [ancestor for ancestor in self.lineage(symbol) if isinstance(ancestor, Symbol)]

    def inherited(self, symbol: Symbol, name: str, *, skip_own: bool = False) -> list[Symbol]:
        ancestors = self.ancestors(symbol)[1 if skip_own else 0 :]
        return next(filter(None, (self.own_members(ancestor, name) for ancestor in ancestors)), [])

    def owners(self, symbol: Symbol) -> list[Symbol]:
        """The type that a definition is a member of. For a block that adds to a type, that type."""
        definition = self.definition(symbol)
        if definition.owner:
            return symbols_in(self._evaluate(self.file(symbol.file), definition.owner))
        if definition.parent < 0:
            return []
        parent = Symbol(symbol.file, definition.parent)
        return (self.owners(parent) or [parent]) if self.definition(parent).kind == "extension" else [parent]

    def _in_types_around(self, file: File, context: int, name: str) -> list[Symbol]:
        while context >= 0:
            symbol, definition = Symbol(file.path, context), file.record.definitions[context]
            is_type = definition.kind in TYPE_KINDS or (definition.kind == "namespace" and file.linking.dynamic)
            for holder in [symbol] if is_type else self.owners(symbol) if definition.owner else ():
                if found := [
                    member for member in self.inherited(holder, name) if self.definition(member).kind != "constructor"
                ]:
                    return found
            context = definition.parent
        return []

    def _shared(self, file: File, context: int, name: str) -> Values:
        if found := self._in_types_around(file, context, name):
            return tuple(found)
        innermost = self.qualified(Symbol(file.path, context)) if context >= 0 else file.record.namespace
        spaces = [*outward(innermost)] if file.linking.outer_namespaces else [file.record.namespace]
        for space in spaces:
            if found := self.in_space(file, space, name):
                return tuple(found)
        stars = (star for (_, exported), group in file.exports.items() if exported == "*" for star in group)
        for value in merged(self._resolve(file, star) for star in stars):
            if isinstance(value, Outside) or (isinstance(value, Symbol) and self.definition(value).kind == "namespace"):
                spaces.append(value.name if isinstance(value, Outside) else self.qualified(value))
                found += self.in_space(file, spaces[-1], name)
            elif isinstance(value, Symbol):
                found += self.inherited(value, name)
        # It may yet be the start of a namespace's name, from any of those.
        starts = spaces if file.linking.outer_namespaces else [""]
        return tuple(found) or tuple(Outside(file.reader, f"{space}.{name}" if space else name) for space in starts)

    def _in_modules(self, file: File, context: int, name: str) -> Values:
        is_lost = False
        while True:
            if file.linking.modules_by_name and name in file.modules and (context, name) not in file.children:
                return self.module(file, name)
            found = self.in_scope(file, context, name, from_outside=False)
            if found and found != LOST:
                return found
            is_lost = is_lost or found == LOST
            if context < 0:
                return LOST if is_lost else (Outside(file.reader, f"{libraries.GLOBAL}.{name}"),)
            context = file.record.definitions[context].parent

    def free(self, file: File, context: int, name: str) -> Values:
        linking = file.linking
        found = (
            self._shared(file, context, name) if linking.shared_namespaces else self._in_modules(file, context, name)
        )
        if linking.shared_namespaces and linking.modules_by_name and name in file.modules and not symbols_in(found):
            return self.module(file, name)
        is_loose = (
            linking.loose_names and not file.path.endswith(linking.exact_files) and name not in linking.built_in_names
        )
        if is_loose and all(isinstance(value, Outside) for value in found):
            spaces = self.spaces(file.reader, name)
            if spaces if linking.shared_namespaces else "" in spaces:
                return (*found, *LOST)
        return found

    def module(self, file: File, specifier: str) -> Values:
        paths = file.modules.get(specifier) if specifier else [file.path]
        if paths is None:
            return (Outside(file.reader, specifier.replace(".", "/")),)
        if file.linking.shared_namespaces and paths:
            return (Outside(file.reader, self.file(paths[0]).record.namespace),)
        return tuple(map(Module, paths)) or LOST
