"""What a part of the index is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from codegenie.query.store.raw import RawFiles

Row = Sequence[object]
Tables = dict[str, Iterable[Row]]


@dataclass(frozen=True)
class Part:
    """Tables that are made together, and made again only when a raw file that `rows` read has changed."""

    tables: Mapping[str, str]  # Each one's name, and what follows that in CREATE TABLE.
    rows: Callable[[RawFiles], Tables]
    lookups: Sequence[str] = ()  # Such as "imports (importer)".


@dataclass(frozen=True)
class PiecedPart:
    """The same for each file in one folder of `raw/`. Each table's first column is `piece`, which the store fills."""

    folder: str
    tables: Mapping[str, str]
    rows: Callable[[RawFiles, str], Tables]
    lookups: Sequence[str] = ()


Note = Callable[[RawFiles], object]
"""Works out a value that `Index.note` gives back as JSON."""
