"""A helper for lists of facts."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def distinct(items: Iterable[T]) -> list[T]:
    """Each once, in the order in which they first come."""
    return list(dict.fromkeys(items))
