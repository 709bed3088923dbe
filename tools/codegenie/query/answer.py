"""The shape of every answer."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any, Generic, TypeVar

from codegenie.query.errors import QueryError
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Trusted, Unavailable

T = TypeVar("T")

DEFAULT_LIMIT = 1000


@dataclass(frozen=True)
class Answer(Generic[T]):
    results: list[T]
    total: int
    truncated: bool
    confidence: AdapterConfidence

    def limited(self, limit: int) -> "Answer[T]":
        """0 means no limit."""
        if not 0 < not_negative("limit", limit) < len(self.results):
            return self
        return replace(self, results=self.results[:limit], truncated=True)

    def to_data(self) -> dict[str, Any]:
        """As JSON values."""
        data: dict[str, Any] = to_data(self)
        return data


def answer(results: Iterable[T], *confidences: AdapterConfidence) -> Answer[T]:
    listed = list(results)
    return Answer(listed, len(listed), False, weakest(*confidences))


def not_negative(name: str, number: int) -> int:
    if number < 0:
        raise QueryError(f"the {name} must not be negative", "0 means no limit")
    return number


def weakest(*confidences: AdapterConfidence) -> AdapterConfidence:
    """Keeps every reason."""
    reason = "; ".join(
        dict.fromkeys(part for each in confidences if not isinstance(each, Trusted) for part in each.reason.split("; "))
    )
    if any(isinstance(each, Unavailable) for each in confidences):
        return Unavailable(reason)
    return Degraded(reason) if reason else Trusted()


def at_worst_degraded(*confidences: AdapterConfidence) -> AdapterConfidence:
    """For facts that only add to an answer, which still means something without them."""
    combined = weakest(*confidences)
    return Degraded(combined.reason) if isinstance(combined, Unavailable) else combined


def a_few(names: Sequence[str], shown: int = 3) -> str:
    return ", ".join(names[:shown]) + (f" and {len(names) - shown} more" if len(names) > shown else "")


def to_data(value: Any) -> Any:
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
