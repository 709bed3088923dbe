"""Why a question has no answer."""

from collections.abc import Iterable, Sequence

_MOST_CANDIDATES = 20
_LONGEST_MESSAGE = 600


class QueryError(Exception):
    def __init__(self, message: str, hint: str | None = None) -> None:
        if len(message) > _LONGEST_MESSAGE:  # It may quote an argument of any length.
            message = f"{message[:_LONGEST_MESSAGE]}…"
        super().__init__(f"{message}\nhint: {hint}" if hint else message)
        self.message, self.hint = message, hint


class NoContext(QueryError):
    """No context was found, or it cannot be read."""


class UnknownSubject(QueryError):
    """The question names something that the context does not hold."""

    def __init__(self, noun: str, name: str, known: Iterable[str], hint: str | None = None) -> None:
        self.suggestions = _similar(name[:_LONGEST_MESSAGE], known)
        guess = f"did you mean {' or '.join(self.suggestions)}?" if self.suggestions else None
        super().__init__(f"the context has no {noun} {name}", hint or guess)


class AmbiguousSubject(QueryError):
    """The question could mean several things. Each of `candidates` means one."""

    def __init__(self, noun: str, name: str, candidates: Sequence[str]) -> None:
        self.candidates = list(candidates)
        left = len(candidates) - _MOST_CANDIDATES
        lines = [*candidates[:_MOST_CANDIDATES], *([f"and {left} more"] if left > 0 else [])]
        super().__init__(f"{name} could mean {len(candidates)} {noun}s", "\n  ".join(["name one of them:", *lines]))


def _similar(name: str, known: Iterable[str]) -> list[str]:
    """Compares last segments first, which is fast among many paths and also finds a file in another folder."""
    import difflib

    by_ending: dict[str, list[str]] = {}
    for candidate in known:
        by_ending.setdefault(candidate.rpartition("/")[2].lower(), []).append(candidate)
    endings = difflib.get_close_matches(name.rpartition("/")[2].lower(), by_ending, n=5, cutoff=0.7)
    close = {spelling for ending in endings for spelling in by_ending[ending]}
    return sorted(close, key=lambda candidate: (-difflib.SequenceMatcher(None, name, candidate).ratio(), candidate))[:3]
