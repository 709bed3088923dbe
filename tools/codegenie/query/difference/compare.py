"""Compares two contexts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal, get_args

from codegenie.query.answer import Answer
from codegenie.query.basis import Basis
from codegenie.query.difference.topics import TOPICS, Fact, Topic, exported_symbols, owners
from codegenie.query.snapshot import Snapshot, with_folders
from codegenie.query.supply.advisories import Advisories
from codegenie.query.usage import has_records
from codegenie.query.verbs.vulnerabilities import find_vulnerabilities


@dataclass(frozen=True)
class Difference:
    topic: Topic
    change: Literal["added", "removed", "changed"]
    name: str
    before: str | None
    after: str | None
    path: str | None


def _grouped(facts: Iterable[Fact]) -> dict[tuple[str, str], set[tuple[str, str]]]:
    things = defaultdict(set)
    for fact in facts:
        things[fact.name, fact.path or ""].add((fact.value, fact.unshown))
    return things


def _shown(values: set[tuple[str, str]]) -> str | None:
    return ", ".join(sorted({value for value, _ in values})) if values else None


def _differences(topic: Topic, before: Iterable[Fact], after: Iterable[Fact]) -> Iterator[Difference]:
    old, new = _grouped(before), _grouped(after)
    for key in sorted(old.keys() | new.keys()):
        was, now = old.get(key, set()), new.get(key, set())
        # A flaw that an upgrade leaves in place is no news.
        if was != now and not (topic == "vulnerability" and was and now):
            change: Literal["added", "removed", "changed"] = "changed" if was and now else "added" if now else "removed"
            yield Difference(topic, change, key[0], _shown(was), _shown(now), key[1] or None)


def _vulnerabilities(before: Snapshot, after: Snapshot, basis: Basis) -> Iterator[Difference]:
    """Both are judged by today's advisories, so that only the change itself shows."""
    with closing(Advisories(after.root)) as advisories:
        answers = [find_vulnerabilities(snapshot, advisories, with_scan=False) for snapshot in (before, after)]
    if answers[1].confidence.kind == "unavailable":
        basis.gap("no_advisories", ".", "vulnerabilities were not compared, as there are no advisories")
        return iter(())
    basis.including(answers[1].confidence)
    facts = (
        [Fact(flaw.id, flaw.path, f"{flaw.name} {flaw.version} ({flaw.severity})") for flaw in answer.results]
        for answer in answers
    )
    return _differences("vulnerability", *facts)


def _was_looked_for(snapshot: Snapshot, probe: str) -> bool:
    status = snapshot.index.envelope["probes"].get(probe, {})
    return status.get("status") == "ran" or status.get("reason") in ("no_inputs", "not_configured")


def compare(before: Snapshot, after: Snapshot, unseen: Iterable[str] = ()) -> Answer[Difference]:
    """`unseen` are folders that the earlier context could not hold, as a submodule's."""
    basis, found = Basis(after).any_change(), list[Difference]()
    has_code = has_records(before) and has_records(after)
    for topic, (facts_of, probes) in TOPICS.items():
        looked = [_was_looked_for(snapshot, probe) for snapshot in (before, after) for probe in probes]
        if all(looked) and (has_code or topic not in ("route", "ci_job")):
            found += _differences(topic, facts_of(before), facts_of(after))
            basis.uses(*probes, losses=lambda path: before.index.digests.get(path) != after.index.digests.get(path))
        elif topic != "secret" or any(looked):
            basis.gap("probe_missing", ".", f"only one of the contexts has the facts of the topic {topic}")
    old, new = before.index.digests, after.index.digests
    edited = {path for path in old.keys() | new.keys() if old.get(path) != new.get(path)}
    if has_code:
        found += _differences("symbol", exported_symbols(before, edited), exported_symbols(after, edited))
    found += _differences("owner", *(owners(snapshot, old.keys() & new.keys()) for snapshot in (before, after)))
    if any(difference.topic == "dependency" for difference in found):
        found += _vulnerabilities(before, after, basis)
    hidden = set(unseen)
    for folder in sorted(hidden):
        basis.gap("submodule", folder, "what lies in {} was not compared")
    kept = (difference for difference in found if hidden.isdisjoint(with_folders(difference.path or ".")))
    return basis.answer(sorted(kept, key=lambda difference: get_args(Topic).index(difference.topic)))
