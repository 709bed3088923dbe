"""Searches with a regular expression that a repository gave, which must not be able to hang a gather.

RE2 takes linear time. It has no lookaround and no backreferences, so a pattern with those goes to `re`,
under a limit of processor time.
"""

import re
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any, NoReturn

from codegenie.sdk.errors import TransientFailure

_SECONDS_FOR_A_SEARCH = 0.5
_SECONDS_FOR_A_PATTERN = 5.0


def _give_up(*_: object) -> NoReturn:
    # A faster machine might finish, so this must not be cached.
    raise TransientFailure("timeout", "a pattern with lookaround or a backreference backtracks too much")


def _linear(pattern: str) -> Any:
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False  # It would quote the pattern.
    options.never_capture = True
    try:
        return re2.compile(f"(?m){pattern}", options)
    except (re2.error, UnicodeError):
        return None


class UserRegex:
    """`^` and `$` match at each line. Raises `ValueError` if the pattern is malformed."""

    def __init__(self, pattern: str) -> None:
        self._linear = _linear(pattern)
        self._seconds_left = _SECONDS_FOR_A_PATTERN
        if self._linear is None:
            try:
                self._backtracking = re.compile(pattern, re.MULTILINE)
            except (re.error, RecursionError, OverflowError):
                raise ValueError("not a valid regular expression") from None

    @contextmanager
    def _limited(self) -> Iterator[None]:
        if self._seconds_left <= 0:
            _give_up()
        # The step's own deadline uses the other two timers.
        previous = signal.signal(signal.SIGPROF, _give_up)
        started = time.process_time()
        try:
            signal.setitimer(signal.ITIMER_PROF, _SECONDS_FOR_A_SEARCH)
            try:
                yield
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
            self._seconds_left -= time.process_time() - started
        finally:
            signal.signal(signal.SIGPROF, previous)

    def find(self, text: str, start: int = 0) -> int | None:
        """Where the first match begins."""
        if self._linear is not None:
            found = self._linear.search(text, start)
        else:
            with self._limited():
                found = self._backtracking.search(text, start)
        return int(found.start()) if found else None


user_regex = cache(UserRegex)
