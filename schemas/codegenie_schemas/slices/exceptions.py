"""`exceptions.yaml`, raw/exceptions.json, and its key in the slice `organizational`."""

import re
from collections.abc import Container
from datetime import UTC, date, datetime
from typing import Annotated, ClassVar, Self

from pydantic import BeforeValidator, Field

from codegenie_schemas.authored import Names
from codegenie_schemas.base import Facts, Model, RepoPath, Summary, Verbatim


def _written_as_a_date(value: object) -> object:
    """pydantic alone would read 20270131 as a count of seconds, and so as a day in 1970."""
    if isinstance(value, date):
        return value
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.+ Z-]*)?", value):
        return value[:10]
    raise ValueError("must be a date such as 2027-01-31")


class WaiverRule(Model):
    """What a user writes."""

    id: Verbatim = Field(min_length=1)
    reason: str
    expires: Annotated[date, BeforeValidator(_written_as_a_date)] = Field(description="Its last day, in UTC.")
    tasks: Names = Field(default_factory=list, description="Empty means every task.")
    paths: Names = Field(default_factory=list, description="Globs or folders. Empty means every file.")
    approver: str | None = None

    def is_active_on(self, day: date) -> bool:
        return day <= self.expires


class Waiver(WaiverRule):
    declared_in: RepoPath
    line: int | None


class WaiverEntry(Model):
    id: Verbatim
    expires: date


class Waivers(Model):
    active: list[WaiverEntry]
    expired: list[WaiverEntry]
    unjudged: list[WaiverEntry] = Field(description="Without a commit there is no date to judge by.")


class ExceptionsSummary(Summary):
    exceptions: Waivers

    def as_of(self, commit_time: datetime | None) -> Self:
        if commit_time is None:
            return self
        day = commit_time.astimezone(UTC).date()
        entries = [*self.exceptions.active, *self.exceptions.expired, *self.exceptions.unjudged]
        active, expired = [e for e in entries if day <= e.expires], [e for e in entries if day > e.expires]
        return self.model_copy(update={"exceptions": Waivers(active=active, expired=expired, unjudged=[])})


class ExceptionsFacts(Facts):
    slice_key: ClassVar[str] = "organizational"

    exceptions: list[Waiver]

    def within(self, paths: Container[str]) -> Self:
        return self

    def summary(self) -> ExceptionsSummary:
        entries = [WaiverEntry(id=waiver.id, expires=waiver.expires) for waiver in self.exceptions]
        return ExceptionsSummary(exceptions=Waivers(active=[], expired=[], unjudged=entries))


FACTS = ExceptionsFacts
