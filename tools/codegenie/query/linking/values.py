"""What an expression can stand for. No two of these tuples have the same shape, so none equals one of another kind."""

from collections.abc import Iterable
from enum import Enum
from itertools import chain
from typing import NamedTuple


class Symbol(NamedTuple):
    file: str
    number: int


class Instance(NamedTuple):
    of: Symbol
    is_self: bool = False  # A method that returns it gives back its own receiver.


class Super(NamedTuple):
    of: Symbol


class Module(NamedTuple):
    file: str


class Outside(NamedTuple):
    """A dotted name that is no definition of ours: a third party's, or a namespace."""

    reader: str
    name: str
    is_instance: bool = False
    arguments: "tuple[Values, ...]" = ()

    @property
    def last(self) -> str:
        return self.name.rpartition(".")[2]


class Missing(NamedTuple):
    """A member that its receiver's type does not have: one of our classes, or a third party's by its name."""

    of: Symbol | str
    name: str


class Callback(NamedTuple):
    file: str
    result: int
    parameters: tuple[int, ...]


class Unknown(Enum):
    ANYTHING = "the receiver's type is unknown"
    LOST = "the name or its import is unresolved"


Value = Symbol | Instance | Super | Module | Outside | Missing | Callback | Unknown
Values = tuple[Value, ...]

ANYTHING: Values = (Unknown.ANYTHING,)
LOST: Values = (Unknown.LOST,)


def merged(groups: Iterable[Iterable[Value]]) -> Values:
    return tuple(dict.fromkeys(chain.from_iterable(groups)))


def symbols_in(values: Values) -> list[Symbol]:
    return [value for value in values if isinstance(value, Symbol)]
