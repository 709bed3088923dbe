"""How far an answer can be trusted. These are dataclasses, so that a query need not wait for pydantic to load."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal


class _Closed:
    __pydantic_config__: ClassVar[Any] = {"extra": "forbid"}


@dataclass(frozen=True)
class Trusted(_Closed):
    kind: Literal["trusted"] = "trusted"


@dataclass(frozen=True)
class Gap(_Closed):
    """A file that could add to an answer, and why it was not taken into account. `.` is the whole repository."""

    code: str
    path: str
    line: int | None = None


@dataclass(frozen=True)
class Degraded(_Closed):
    """Results may be missing, or out of date."""

    kind: Literal["degraded"] = field(default="degraded", kw_only=True)
    reason: str
    gaps: tuple[Gap, ...] = ()


@dataclass(frozen=True)
class Unavailable(_Closed):
    """The facts were not gathered, so an empty answer means nothing."""

    kind: Literal["unavailable"] = field(default="unavailable", kw_only=True)
    reason: str


AdapterConfidence = Trusted | Degraded | Unavailable

_RANKS = {"unavailable": 0, "degraded": 1, "trusted": 2}


def meets(confidence: AdapterConfidence, floor: AdapterConfidence) -> bool:
    return _RANKS[confidence.kind] >= _RANKS[floor.kind]
