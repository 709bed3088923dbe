"""`track-taint`."""

from dataclasses import dataclass

from codegenie.query.answer import Answer
from codegenie.query.flows import flows_basis, known_flows
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import parse_name, the_one, written_definitions
from codegenie.query.verb import Tool, Verb
from codegenie_schemas.scan import Place, Severity


@dataclass(frozen=True)
class Taint:
    rule: str
    severity: Severity
    message: str
    steps: list[str]
    sink: str
    source: str | None = None
    category: str | None = None


def _spans(snapshot: Snapshot, place: str) -> dict[str, range | None]:
    """The files that it names, each with the lines, if it names any."""
    file, _, line = place.rpartition(":")
    if line.isdecimal() and file:
        return dict.fromkeys(snapshot.files_named(file), range(int(line), int(line) + 1))
    is_path = snapshot.find_file(place) or any(map(snapshot.files_under, snapshot.spellings(place)))
    found = [] if is_path else the_one(place, written_definitions(snapshot, parse_name(snapshot, place)))
    if found and found[0].file:
        return {found[0].file: range(min(d.line or 1 for d in found), max(d.end_line or 1 for d in found) + 1)}
    return dict.fromkeys(snapshot.files_named(place))


def _text(place: Place) -> str:
    return f"{place.path}:{place.line}"


def track_taint(snapshot: Snapshot, place: str) -> Answer[Taint]:
    """The data flows that touch a folder, a file, FILE:LINE or a symbol."""
    spans = _spans(snapshot, place)
    found = (
        Taint(
            f.rule,
            f.severity,
            f.message,
            list(map(_text, f.steps)),
            _text(f.sink),
            _text(f.source) if f.source else None,
            f.category,
        )
        for f in known_flows(snapshot)
        if any(at.path in spans and at.line in (spans[at.path] or [at.line]) for at in f.places())
    )
    return flows_basis(snapshot).answer(found)


VERB = Verb(track_taint, "PLACE", [Tool("track_taint")])
