"""Everything that a command prints for a person."""

import shutil
import sys
import time


def printable(text: str) -> str:
    """A repository's text must not move the cursor or recolour the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


class Progress:
    """One line that is drawn over and over on a terminal, and not at all elsewhere."""

    def __init__(self) -> None:
        self.is_live = sys.stderr.isatty()
        self._started = time.monotonic()

    def show(self, message: str) -> None:
        if self.is_live:
            line = f"{time.monotonic() - self._started:4.1f} s  {printable(message)}"
            print(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}", end="", file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self.is_live:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
