"""Answers a tool's call: from the right repository, fresh if that can be had, and small."""

import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from codegenie.mcp.refresher import Refresher
from codegenie.query import Answer, Context, Degraded, NoContext, QueryError, Trusted, Unavailable, UnknownSubject
from codegenie.query.basis import CLOSED_BY_A_GATHER
from codegenie.query.verb import Verb

Data = dict[str, Any]
Progress = Callable[[str], None]

MOST_CHARACTERS = 4000
_FRESH_SECONDS = 10
_FIRST_GATHER_SECONDS = 50  # Clients commonly give up on a call after a minute.


def as_text(data: Data) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


class Repository:
    def __init__(self, chosen: Path | None, target: str | None, *, refresh: bool, with_tools: bool) -> None:
        self._chosen, self._context = chosen, Context(chosen, target=target, watch=True)
        self._refresher = Refresher(self._context, chosen, with_tools=with_tools) if refresh else None

    def close(self) -> None:
        if self._refresher:
            self._refresher.close()
        self._context.close()

    def repo_id(self) -> str:
        try:
            return str(self._context.snapshot().index.envelope["repo_id"])
        except NoContext:
            return (self._chosen or Path()).resolve().name

    def _await_first_gather(self, refresher: Refresher, progress: Progress) -> None:
        ticket, started = refresher.request(), time.monotonic()
        while not refresher.wait(ticket, 1):
            if (waited := time.monotonic() - started) > _FIRST_GATHER_SECONDS:
                raise NoContext("the first gather of this repository is still running", "ask again shortly")
            progress(f"Gathering the repository for the first time ({waited:.0f} s)")
        if refresher.failure:
            raise NoContext(f"the repository could not be gathered: {refresher.failure}")

    def ask(self, verb: Verb, arguments: Data, progress: Progress) -> Answer[Any]:
        refresher = self._refresher
        if refresher is None:
            return verb.ask(self._context.snapshot(), **arguments)
        try:
            snapshot = self._context.snapshot()
        except NoContext:
            self._await_first_gather(refresher, progress)
            snapshot = self._context.snapshot()
        try:
            answer = verb.ask(snapshot, **arguments)
            if not _could_be_fresher(answer, bool(snapshot.changes.files)):
                return answer
        except UnknownSubject:
            if not snapshot.changes.files:
                raise
        is_done = refresher.wait(refresher.request(), _FRESH_SECONDS)
        answer = verb.ask(self._context.snapshot(), **arguments)
        why = refresher.failure and f"the gather failed: {refresher.failure}" if is_done else "a gather is running"
        if why and not isinstance(answer.confidence, Trusted):
            return replace(answer, confidence=replace(answer.confidence, reason=f"{why}; {answer.confidence.reason}"))
        return answer


def _could_be_fresher(answer: Answer[Any], has_changes: bool) -> bool:
    if isinstance(answer.confidence, Degraded):
        return any(gap.code in CLOSED_BY_A_GATHER for gap in answer.confidence.gaps)
    return has_changes and isinstance(answer.confidence, Unavailable)


def across(repositories: Sequence[Repository], verb: Verb, arguments: Data, progress: Progress) -> Answer[Any]:
    """Each result has its `repo_id`. A repository that does not know the subject has none."""
    results: list[Data] = []
    doubts, unknown = [], []
    for repository in repositories:
        try:
            answer = repository.ask(verb, arguments | {"offset": 0, "limit": 0}, progress)
        except UnknownSubject as error:
            unknown.append(error)
            continue
        except QueryError as error:
            answer = Answer([], 0, False, Unavailable(error.message))
        results += [{"repo_id": repository.repo_id(), **result} for result in answer.to_data()["results"]]
        if not isinstance(answer.confidence, Trusted):
            doubts.append((repository.repo_id(), answer.confidence))
    if len(unknown) == len(repositories):
        raise unknown[0]
    reason = "; ".join(f"{name}: {doubt.reason}" for name, doubt in doubts)
    gaps = tuple(gap for _, doubt in doubts if isinstance(doubt, Degraded) for gap in doubt.gaps[:3])
    whole = Answer(results, len(results), False, Degraded(reason, gaps) if doubts else Trusted())
    return whole.page(arguments.get("offset", 0), arguments["limit"])


def _with_next_offset(answer: Answer[Any], offset: int) -> Data:
    has_more = answer.truncated and offset + len(answer.results) < answer.total
    return answer.to_data() | ({"next_offset": offset + len(answer.results)} if has_more else {})


def to_page(answer: Answer[Any], offset: int, *, is_default_size: bool) -> Data:
    """Unless the caller set a limit, as many results as fit, and never none."""
    data, count = _with_next_offset(answer, offset), len(answer.results)
    while is_default_size and count > 1 and (size := len(as_text(data))) > MOST_CHARACTERS:
        count = max(1, min(count - 1, count * MOST_CHARACTERS // size))
        data = _with_next_offset(answer.page(0, count), offset)
    return data
