"""What one parse of a file yields. A record depends on that file alone.

Scopes are applied as the file is read: a use of a local variable is left out, and a use of an imported name is filed
under the name that it was imported by. What is left to link is written as expressions.

`raw/code/XX.json` maps paths to records, one on a line. `XX` is the first byte of the BLAKE3 of the file's folder, so an
edit changes one part. A record has these keys, less those that are empty. A row has the fields of its class below.

    namespace         The package or namespace of the whole file.
    error_line        The first line whose syntax was not understood; 1 for a file that was not parsed.
    definitions       Rows of `Definition`.
    uses              By name, the fields of each `Use` in one flat list.
    exports           Rows of `Export`.
    expressions       [tag, operand...], which the other keys refer to by number.
    routes, mounts    Rows of `Route` and of `Mount`.
    literals          Rows of `PathLiteral`. A `path` is a string that reads as a path or a dotted name.
    build_constraint  Go's `//go:build` line.

No other string is kept, but for a name that reflection is given. Those in a signature are emptied, and a literal is left
out if it looks generated or stands near a secret's name.
"""

import importlib
import json
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import Any, Literal, NamedTuple, get_args

Kind = Literal[
    "class", "interface", "struct", "enum", "type", "namespace", "extension",
    "function", "method", "constructor", "macro", "constant", "variable", "field",
]  # fmt: skip
KINDS: tuple[Kind, ...] = get_args(Kind)
TYPE_KINDS = frozenset({"class", "interface", "struct", "enum", "extension"})
CALLABLE_KINDS = frozenset({"function", "method", "constructor", "macro"})
VALUE_KINDS = frozenset({"constant", "variable", "field"})

# A definition's flags.
EXPORTED = 1  # Visible outside its module or package, by its language's rules.
LOCAL = 2  # In a function's body, or without a name.
BODILESS = 4  # Abstract, or only declared here.
GETTER = 8  # A method that is read like a field.
EXTENDS_OTHERS = 16  # A function that is called as if it were a member of its first argument.
FILE_PRIVATE = 32  # No other file can name it.
OPERATOR = 64  # The language's own syntax calls it.

# A use's flags.
CALL = 1
IMPORT = 2
KEY = 4  # A key of a literal or the name of an argument, which may mean a field.
INDIRECT = 8  # A call that does not name it: of a variable that holds it, or `super(…)`.
FIXTURE = 16  # A parameter by whose name pytest passes in a fixture.
EXPORT = 32  # It only gives the module an export, whose own uses are followed.
VALUE = 64  # If it names a class, that is handed on, and may be made an instance of elsewhere.

# An expression is a tag and its operands. An operand that is an expression is its number in the record's list.
UNKNOWN = 0  # The number of the expression that could be anything.
FREE = "free"  # name, the definition whose members are in scope or -1
DEFINED = "defined"  # definition
MODULE = "module"  # specifier
ROOT = "root"  # The outermost namespace.
SELF = "self"  # definition
SUPER = "super"  # definition
MEMBER = "member"  # expression, name
RESULT = "result"  # expression that is called
INSTANCE = "instance"  # type
GENERIC = "generic"  # type, its arguments...
FUNCTION = "function"  # result, its parameters...
UNION = "union"  # expressions...
AWAITED = "awaited"  # expression
ELEMENT = "element"  # expression that is iterated over
ITEM = "item"  # expression that is indexed
BUILT_IN = "built-in"  # A string, number or list.
ARGUMENT = "argument"  # callee, the callback's position in the call, the parameter's position in the callback
Expression = tuple[Any, ...]

DEFAULT_EXPORT = "default"
WHOLE_MODULE = "="  # The export that stands for the module itself, as in `module.exports = x`.
UNNAMED_TYPE = "new()"  # The name under which C#'s `new()` is filed, where its file does not tell the type.
NO_DEFINITION = -1
NEEDS_PACKAGE = "needs:"  # Starts the variable of a router whose routes exist only where that package is used.


class Base(NamedTuple):
    expression: int
    relation: Literal["extends", "implements"]
    written: str
    line: int


class Definition(NamedTuple):
    name: str
    kind: Kind
    container: str | None  # The types and namespaces around it, joined with dots.
    line: int  # Of its name, as is `col`.
    col: int
    end_line: int
    signature: str | None
    flags: int
    parent: int
    type: int  # What it holds, returns or stands for.
    owner: int  # The type that it belongs to, if it is written outside that type.
    bases: list[Base]
    callbacks: list[tuple[int, int]]  # The position and type of each parameter that is a function.

    @property
    def qualified(self) -> str:
        return f"{self.container}.{self.name}" if self.container else self.name


class Use(NamedTuple):
    line: int
    col: int
    flags: int
    expression: int
    enclosing: int


def uses_in(numbers: Iterable[int]) -> Iterator[Use]:
    """A name's uses are written as one flat list."""
    flat = iter(numbers)
    return map(Use, flat, flat, flat, flat, flat)


class Export(NamedTuple):
    """A name that a module offers, but does not define under that name. `*` takes in all of another's names."""

    scope: int
    name: str
    expression: int


class Router(NamedTuple):
    """What routes are added to: an expression, or a variable of the function that the expression names."""

    expression: int
    variable: str = ""


class Route(NamedTuple):
    router: Router
    method: str
    path: str
    handler: str | None
    line: int
    end_line: int


def joined(*paths: str) -> str:
    """A route's path from its parts, with one slash between them and at the start."""
    whole = ""
    for path in (path.removeprefix("^") for path in paths if path):
        whole = f"{whole.rstrip('/')}/{path.removeprefix('/')}"
    return whole or "/"


class Mount(NamedTuple):
    """Puts the routes of `child` under `prefix` of `parent`. With no parent, it is the router's own prefix."""

    parent: Router | None
    child: Router
    prefix: str
    replaces: bool = False  # Whether it takes the place of the child's own prefix.


LiteralKind = Literal["path", "embed", "include", "mock", "plugin"]


class PathLiteral(NamedTuple):
    kind: LiteralKind
    text: str
    line: int


class Record:
    """Reads the JSON form, and only as much of it as is asked for."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self.namespace: str = data.get("namespace", "")
        self.expressions: list[Expression] = data.get("expressions", [()])
        self.error_line: int | None = data.get("error_line")
        """Where the syntax was first not understood. None if the file parsed whole."""
        self.build_constraint: str | None = data.get("build_constraint")

    @cached_property
    def definitions(self) -> list[Definition]:
        rows = self._data.get("definitions", ())
        return [Definition._make((*row[:-2], [*map(Base._make, row[-2])], row[-1]) if row[-2] else row) for row in rows]

    @cached_property
    def exports(self) -> list[Export]:
        return [*map(Export._make, self._data.get("exports", ()))]

    @property
    def used_names(self) -> list[str]:
        return list(self._data.get("uses", ()))

    def uses(self, name: str) -> Iterator[Use]:
        return uses_in(self._data.get("uses", {}).get(name, ()))

    @property
    def routes(self) -> list[Route]:
        return [Route(Router(*router), *rest) for router, *rest in self._data.get("routes", ())]

    @property
    def mounts(self) -> list[Mount]:
        rows = self._data.get("mounts", ())
        return [Mount(parent and Router(*parent), Router(*child), *rest) for parent, child, *rest in rows]

    @property
    def literals(self) -> list[PathLiteral]:
        return [*map(PathLiteral._make, self._data.get("literals", ()))]

    def to_json(self) -> str:
        return json.dumps(self._data, ensure_ascii=False, separators=(",", ":"), check_circular=False)


class Linking(NamedTuple):
    """How a language's names are looked up across files. Each language's package has one, as `LINKING`."""

    shared_namespaces: bool = False  # Top-level names belong to a namespace that many files add to, not to a module.
    outer_namespaces: bool = False  # The namespaces around a file's own are searched too.
    separate_declarations: bool = False  # One symbol may be declared in one file and defined in another.
    imports_are_exported: bool = True  # What a module imports can be imported from it.
    modules_by_name: bool = False  # A name that nothing binds may be a module that the import graph resolved.
    package_file: str | None = None  # The file that stands for its folder, whose other files are then its members.
    loose_names: bool = False  # A name may be in scope for a reason that the file does not show.
    exact_files: tuple[str, ...] = ()  # The extensions for which that is not so.
    wrapping_generics: bool = True  # A third party's generic type may have the members of its argument.
    structural: bool = False  # A type can satisfy an interface without saying so.
    open_interfaces: bool = False  # An interface can be implemented for a type that is defined elsewhere.
    dynamic: bool = False  # An object may have members that its class does not declare.
    calls_construct: bool = False  # Calling a class makes an instance.
    new_method: str | None = None  # The method of a class that makes an instance.
    imports_survive_errors: bool = False  # They are found without the tree, or stand before all else.
    built_in_names: frozenset[str] = frozenset()


@cache
def linking_of(reader: str) -> Linking:
    linking: Linking = importlib.import_module(f"codegenie.languages.{reader}").LINKING
    return linking
