"""The shape of every answer."""

from collections.abc import Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, Generic, Self, TypeVar

from codegenie.query.errors import QueryError
from codegenie_schemas.confidence import AdapterConfidence

T = TypeVar("T")

DEFAULT_LIMIT = 1000


@dataclass(frozen=True)
class Answer(Generic[T]):
    results: list[T]
    total: int
    truncated: bool
    confidence: AdapterConfidence

    def page(self, offset: int, limit: int) -> Self:
        """A limit of 0 means none. It is `truncated` if more results follow."""
        end = not_negative("offset", offset) + (not_negative("limit", limit) or len(self.results))
        return replace(self, results=self.results[offset:end], truncated=self.truncated or end < len(self.results))

    def to_data(self) -> dict[str, Any]:
        """As JSON values."""
        data: dict[str, Any] = to_data(self)
        return data


def not_negative(name: str, number: int) -> int:
    if number < 0:
        raise QueryError(f"the {name} must not be negative", "0 means no limit")
    return number


def a_few(names: Sequence[str], shown: int = 3) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")


def to_data(value: object) -> Any:
    """Leaves out the fields that are None, since agents pay for each token."""
    if isinstance(value, (str, int)):
        return value
    if isinstance(value, (list, tuple)):
        return [to_data(item) for item in value]
    if isinstance(value, dict):
        return {key: to_data(item) for key, item in value.items()}
    if is_dataclass(value):
        return {name: to_data(item) for name, item in vars(value).items() if item is not None}
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else value
