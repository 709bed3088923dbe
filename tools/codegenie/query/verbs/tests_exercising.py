"""`tests-exercising`."""

from codegenie.query.answer import Answer
from codegenie.query.impact.changes import changed_files, changed_lines
from codegenie.query.impact.coverage import Lines
from codegenie.query.impact.ranking import ranked_tests
from codegenie.query.impact.trace import Impact
from codegenie.query.protocols import ExercisingTest
from codegenie.query.snapshot import Snapshot
from codegenie.query.subjects import Subjects, parse_name, the_one, unknown_symbol, written_definitions
from codegenie.query.verb import Since, Tool, Verb
from codegenie.query.verbs.reverse_lookup import find_module


def _subject(snapshot: Snapshot, text: str) -> tuple[str, Lines | None]:
    if file := snapshot.find_file(text):
        return file, None
    is_path = ":" not in text and " " not in text and "/" in text
    subject = None if is_path else Subjects(snapshot).find(text)
    written = (
        written_definitions(snapshot, parse_name(snapshot, subject.label if subject and subject.written else text))
        if not is_path
        else []
    )
    found = [row for row in (subject.indexed if subject and not subject.written else ()) if row.file] or the_one(
        text, written
    )
    if found and (file := found[0].file):
        ends = [definition.end_line for definition in found if definition.end_line]
        return file, (min(definition.line or 1 for definition in found), max(ends)) if ends else None
    if file := find_module(snapshot, text):
        return file, None
    if is_path or snapshot.find_new_file(text):
        raise snapshot.unknown_file(text)
    raise unknown_symbol(snapshot, text, "file or symbol")


def tests_exercising(snapshot: Snapshot, symbol: str | None = None, *, since: Since = None) -> Answer[ExercisingTest]:
    """The tests that a change to a file or a symbol could affect, likeliest first."""
    lines_of = changed_lines(snapshot, since) if since is not None else {}
    files = changed_files(snapshot, [], since) if symbol is None or since is not None else []
    if symbol is not None:
        file, lines = _subject(snapshot, symbol)
        files, lines_of[file] = [*files, file], [lines] if lines else []
    impact = Impact(snapshot, files, to_production=False, since=None if symbol else since)
    return impact.basis().answer(ranked_tests(impact, lines_of))


VERB = Verb(tests_exercising, "[FILE|SYMBOL]", [Tool("tests_exercising", core=True)])
