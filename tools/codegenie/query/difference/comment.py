"""A change as one comment for its pull request: a few lines, with the details folded."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from codegenie.aggregate.markdown import Code, Page, Text, code, codes, count
from codegenie.query.answer import Answer
from codegenie.query.difference.compare import Difference
from codegenie.query.snapshot import Snapshot
from codegenie.query.verbs import verb_named
from codegenie_schemas.confidence import AdapterConfidence, Trusted

_MOST_NAMED, _MOST_ROWS = 4, 20
_NOUNS = {
    "dependency": "dependencies",
    "vulnerability": "vulnerabilities",
    "ci_job": "CI jobs",
    "symbol": "exported symbols",
}


def _some(names: Sequence[str]) -> Text:
    distinct = list(dict.fromkeys(names))
    return codes(distinct[:_MOST_NAMED]), f" and {len(distinct) - _MOST_NAMED:,} more" if len(
        distinct
    ) > _MOST_NAMED else ""


def _folded(title: str, header: Sequence[str], rows: Sequence[Sequence[Text]]) -> str:
    if not rows:
        return ""
    page = Page()
    page.table(header, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        page.paragraph(f"And {len(rows) - _MOST_ROWS:,} more.")
    return f"\n<details><summary>{title} ({len(rows):,})</summary>\n\n{page.render()}\n</details>\n"


def _title(topic: str) -> str:
    noun = _NOUNS.get(topic, f"{topic.replace('_', ' ')}s")
    return noun[0].upper() + noun[1:]


class Comment:
    def __init__(self, differences: Answer[Difference]) -> None:
        self._lines: list[Text] = []
        self._details: list[str] = []
        self._doubts: dict[str, None] = {}
        self._note(differences.confidence)
        self._add_differences(differences.results)

    def _note(self, confidence: AdapterConfidence) -> None:
        self._doubts |= {} if isinstance(confidence, Trusted) else dict.fromkeys(confidence.reason.split("; "))

    def _add_differences(self, found: list[Difference]) -> None:
        for change, words in (("added", "Brings in"), ("removed", "Fixes")):
            if flaws := [flaw.name for flaw in found if (flaw.topic, flaw.change) == ("vulnerability", change)]:
                self._lines.append(
                    (f"{words} {count(len(set(flaws)), 'vulnerability', 'vulnerabilities')}: ", _some(flaws))
                )
        for topic in dict.fromkeys(difference.topic for difference in found):
            own = [difference for difference in found if difference.topic == topic]
            rows = [
                (
                    Code(row.name),
                    row.change,
                    code(row.before),
                    code(row.after),
                    code(row.path if row.path not in (row.name, ".") else None),
                )
                for row in own
            ]
            self._details.append(_folded(_title(topic), ["Name", "Change", "Before", "After", "In"], rows))
            if topic != "vulnerability":
                things = dict.fromkeys((row.change, row.name) for row in own)  # One may be in several files.
                counts = [f"{number:,} {change}" for change, number in Counter(change for change, _ in things).items()]
                self._lines.append((f"{_title(topic)}: ", counts, " (", _some([row.name for row in own]), ")"))

    def add_review(self, snapshot: Snapshot, since: str) -> None:
        def ask(verb: str) -> list[Any]:
            answer = verb_named(verb).ask(snapshot, since=since, limit=0)
            self._note(answer.confidence)
            return answer.results

        checks, artifacts, reviewers = ask("checks"), ask("artifacts"), ask("reviewers")
        left_out = [other for other in ask("companions") if not other.is_in_change]
        affected = ask("blast-radius")
        workloads, tests = ([found for found in affected if found.kind == kind] for kind in ("workload", "test"))
        if left_out:
            self._lines.append(("Usually changed too, but not here: ", _some([other.file for other in left_out])))
        kinds = Counter(check.kind for check in checks)
        faced = [count(kinds["ci_job"], "CI job"), *([count(kinds["hook"], "hook")] if kinds["hook"] else [])]
        self._lines.append(("Faces ", faced, f", and affects {count(len(tests), 'test file')}"))
        shipped = _some([f"{artifact.kind} {artifact.name}" for artifact in artifacts])
        self._lines.append(("Ships in ", shipped) if artifacts else "Changes nothing that CI is known to publish")
        if workloads:
            self._lines.append(
                (
                    f"Reaches {count(len({found.name for found in workloads}), 'workload')}: ",
                    _some([found.name for found in workloads]),
                )
            )
        if reviewers:
            self._lines.append(("Reviewers: ", _some([found.reviewer for found in reviewers])))
        self._details += [
            _folded("Left out", ["File", "Why"], [(Code(other.file), other.detail) for other in left_out]),
            _folded("Checks", ["Name", "Why"], [(Code(check.name), check.via[-1]) for check in checks]),
            _folded(
                "Artifacts",
                ["Kind", "Name", "Published by", "On"],
                [(row.kind, Code(row.name), codes(row.jobs), row.triggers) for row in artifacts],
            ),
            _folded(
                "Workloads reached",
                ["Name", "Environment", "Why"],
                [(Code(row.name), row.environment, row.via[-1]) for row in workloads],
            ),
        ]

    def render(self) -> str:
        page = Page()
        page.heading("What this change does")
        page.bullets(self._lines or ["Nothing that the context describes has changed"])
        doubts = _folded("This may be incomplete", ["Why"], [(doubt,) for doubt in self._doubts])
        return page.render() + "".join(self._details) + doubts
