"""How a command fails."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    NOT_STRICT = 1
    BAD_ARGUMENTS = 2
    NO_CONTEXT = 3
    INTERRUPTED = 130


class CommandError(Exception):
    def __init__(self, exit_code: Exit, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.exit_code, self.message, self.hint = exit_code, message, hint
