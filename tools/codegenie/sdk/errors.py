"""What can go wrong in a probe, by how far the damage reaches."""

from typing import NamedTuple


class InputError(Exception):
    """One file cannot be used. The message says why, and never quotes the file, which may hold a secret."""

    def __init__(self, message: str, line: int | None = None, code: str = "parse_error") -> None:
        super().__init__(message)
        self.message, self.line, self.code = message, line, code
        self.path: str | None = None  # Set by the `SourceFile` that was being read.


class ParseWarning(NamedTuple):
    """Part of a file was lost. A parser yields this beside what it did find."""

    line: int | None
    message: str
    code: str = "parse_error"


class ProbeFailure(Exception):
    """The probe has no result, and would have none for the same input again. This is cached."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason, self.message = reason, message


class TransientFailure(Exception):
    """The probe might succeed on another try. The action fails, so that nothing is cached."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(message)
        self.reason, self.message = reason, message
