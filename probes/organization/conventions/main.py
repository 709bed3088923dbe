"""Reports whether each declared convention is followed."""

from collections import defaultdict

from codegenie import sdk
from codegenie.delivery.convention_search import UNREADABLE, Search
from codegenie.sdk.authored_files import by_tier, entries
from codegenie.sdk.user_regex import UserRegex
from codegenie_schemas.slices.conventions import Convention, ConventionRule, ConventionsFacts, Violation, outcome_of

Matches = dict[str, list[int] | str]  # By path.


def _violations(rule: ConventionRule, searched: dict[str, list[int]]) -> list[Violation]:
    if rule.kind == "dockerfile_pattern_inverted":
        return [Violation(path=path, line=line) for path, lines in searched.items() for line in lines]
    return [Violation(path=path, line=None) for path, lines in searched.items() if not lines]


def _judge(rule: ConventionRule, declared_in: str, line: int | None, matches: Matches) -> Convention:
    searched = {path: lines for path, lines in matches.items() if isinstance(lines, list)}
    violations = _violations(rule, searched)
    passing = sorted(searched.keys() - {violation.path for violation in violations})
    unread = sorted(matches.keys() - searched.keys())
    outcome = outcome_of(rule.kind, passing, violations, unread)
    return Convention(
        **dict(rule),
        declared_in=declared_in,
        line=line,
        outcome=outcome,
        violations=violations if outcome == "fail" else [],
        passing=passing,
        unread=unread,
    )


def _has_valid_pattern(rule: ConventionRule) -> bool:
    try:
        UserRegex(rule.pattern or "")
    except ValueError:
        return False
    return True


def _warn_of_unread(probe: sdk.Probe, matches: Matches) -> None:
    for path in (path for path, found in matches.items() if found == UNREADABLE):
        probe.warn("not_searched", "The file is too large or may not be read, so no convention was checked in it", path)


def gather(probe: sdk.Probe) -> ConventionsFacts:
    by_key: dict[str, Matches] = defaultdict(dict)
    for path, found in (probe.stream("convention_matches")).items():
        for key, lines in found.items():
            by_key[key][path] = lines
    conventions: dict[str, Convention] = {}
    refused = 0
    for file in by_tier(probe.files):
        for entry in entries(probe, file, "rules", ConventionRule):
            if entry is None:
                refused += 1
                continue
            rule, line = entry
            if not _has_valid_pattern(rule):
                probe.warn(
                    "schema_error", "`pattern` is not a valid regular expression; entry skipped", file.path, line
                )
                refused += 1
            elif winner := conventions.get(rule.id):
                message = f"A rule in {winner.declared_in} has the same id, and is used instead"
                probe.warn("convention_shadowed", message, file.path, line)
            else:
                matches = by_key[Search(rule.kind, rule.pattern, rule.file_glob).key]
                conventions[rule.id] = _judge(rule, file.path, line, matches)
                _warn_of_unread(probe, matches)
    return ConventionsFacts(conventions=list(conventions.values()), refused=refused)


if __name__ == "__main__":
    sdk.run(gather)
