"""The one place where confidence is computed: a verb says what its answer rests on, and gets the answer from here."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Self, TypeVar

from codegenie.query.answer import Answer, a_few
from codegenie.query.snapshot import Snapshot
from codegenie.query.staleness import REFRESH, Change
from codegenie_schemas.confidence import AdapterConfidence, Degraded, Gap, Trusted, Unavailable

T = TypeVar("T")
Where = Callable[[str], bool]

# The warnings which mean that a file's facts are lost. Others tell of a value that cannot be known.
_LOSSES = {
    *("parse_error", "schema_error", "limit_exceeded", "binary_file", "unsafe_content", "internal_error"),
    *("unreadable_file", "unreadable_folder", "link_outside", "dangling_link", "sparse_checkout", "letter_case"),
    "mixed_encoding",
}
_NOTHING_TO_READ = ("no_inputs", "not_configured")
_MOST_GAPS = 10
_CHANGES = ("edited", "added", "deleted")
CLOSED_BY_A_GATHER = (*_CHANGES, "head_moved")
"""Codes of gaps."""


def _anywhere(_: str) -> bool:
    return True


class Basis:
    """Each probe that is named brings all of its gaps: the files that it could not read, and those that have changed.

    A verb may narrow them with `where`, which tells whether a file could change this answer.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._gaps: dict[str, dict[Gap, None]] = defaultdict(dict)  # By the sentence that tells of them.
        self._changes: dict[Change, None] = {}
        self._lacking: dict[str, None] = {}
        if snapshot.changes.problem:
            self.gap("not_checked", ".", snapshot.changes.problem)
        self._losses("listing", _anywhere)

    def gap(self, code: str, path: str, sentence: str, line: int | None = None) -> Self:
        """Gaps that share a sentence are told together, with their places for its `{}`."""
        self._gaps[sentence][Gap(code, path, line)] = None
        return self

    def lacks(self, reason: str) -> Self:
        """Makes the answer `unavailable`."""
        self._lacking[reason] = None
        return self

    def _losses(self, probe: str, where: Where) -> None:
        for warning in self._snapshot.index.envelope["probes"][probe].get("warnings", ()):
            if warning["code"] in _LOSSES and (not warning["path"] or where(warning["path"])):
                self.gap(warning["code"], warning["path"] or ".", probe + " could not read all of {}", warning["line"])

    def _why_missing(self, probe: str) -> str | None:
        status = self._snapshot.index.envelope["probes"].get(probe)
        if status is None:
            return f"the probe {probe} was not part of the gather: gather again"
        if status["status"] == "ran" or status["reason"] in _NOTHING_TO_READ:
            return None
        return f"the probe {probe} {'failed' if status['status'] == 'failed' else 'was skipped'} ({status['reason']})"

    def changes_to(self, *probes: str, where: Where = _anywhere) -> Self:
        """For facts whose losses the verb judges itself."""
        for probe in probes:
            self._changes |= {change: None for change in self._snapshot.changes_read_by(probe) if where(change.path)}
        return self

    def any_change(self, where: Where = _anywhere) -> Self:
        self._changes |= {change: None for change in self._snapshot.changes.files if where(change.path)}
        return self

    def uses(self, *probes: str, where: Where = _anywhere, losses: Where | None = None) -> Self:
        """For facts that only add to the answer. `losses` narrows the files that were not read, in place of `where`."""
        for probe in probes:
            if reason := self._why_missing(probe):
                self.gap("probe_missing", ".", reason)
            else:
                self._losses(probe, losses or where)
        return self.changes_to(*probes, where=where)

    def needs(self, *probes: str, where: Where = _anywhere, losses: Where | None = None) -> Self:
        """For facts without which the answer means nothing."""
        for reason in filter(None, map(self._why_missing, probes)):
            self.lacks(reason)
        return self.uses(*probes, where=where, losses=losses)

    def index(self, name: str) -> Self:
        freshness = self._snapshot.index.envelope["index_health"].get(name, {}).get("freshness")
        if not freshness or freshness["kind"] == "fresh":
            return self
        reason = dict(freshness["reason"])
        kind = reason.pop("kind")
        details = ", ".join(f"{key} {value}" for key, value in reason.items() if value is not None)
        sentence = f"the {name} index is stale ({kind}: {details}): build it again, then gather"
        return self.gap("stale_index", reason.get("path") or ".", sentence)

    def including(self, confidence: AdapterConfidence) -> Self:
        """Takes over the doubts of an answer that this one is made from."""
        if isinstance(confidence, Degraded):
            self._gaps[confidence.reason] |= dict.fromkeys(confidence.gaps)
        elif isinstance(confidence, Unavailable):
            self.gap("unavailable", ".", confidence.reason)
        return self

    def _changed_sentence(self) -> str:
        paths = {how: sorted(change.path for change in self._changes if change.how == how) for how in _CHANGES}
        told = ", ".join(f"{how} {a_few(found)}" for how, found in paths.items() if found)
        return f"changed since the gather ({told}): {REFRESH}"

    def confidence(self) -> AdapterConfidence:
        if self._lacking:
            return Unavailable("; ".join(self._lacking))
        sentences = [self._changed_sentence()] if self._changes else []
        gaps = [Gap(change.how, change.path) for change in self._changes]
        for sentence, found in self._gaps.items():
            places = [f"{gap.path}:{gap.line}" if gap.line else gap.path for gap in found]
            sentences += sentence.replace("{}", a_few(list(dict.fromkeys(places))), 1).split("; ")
            gaps += found
        if not sentences:
            return Trusted()
        return Degraded("; ".join(dict.fromkeys(sentences)), tuple(dict.fromkeys(gaps))[:_MOST_GAPS])

    def answer(self, results: Iterable[T]) -> Answer[T]:
        listed = list(results)
        return Answer(listed, len(listed), False, self.confidence())
