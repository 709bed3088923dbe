"""What probes and extractors share: their files, their warnings, their deadline and how they fail."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from codegenie.sdk.errors import InputError, ParseWarning, ProbeFailure, TransientFailure
from codegenie.sdk.files import SourceFile
from codegenie.sdk.output import read_json, redacted, write_json
from codegenie.sdk.redaction import Identifier, redact

if TYPE_CHECKING:
    from codegenie.sdk.tools import Tool

# `codegenie gather` reads the reason for a failed action from its exit code.
EXIT_CODES = {
    "timeout": 124,
    "out_of_memory": 125,
    "stale_listing": 123,
    "unreadable_input": 122,
    "tool_killed": 121,
    "tool_unavailable": 120,
    "sandbox_unavailable": 119,
}
_GRACE_SECONDS = 2


class Step:
    def __init__(self, spec: dict[str, Any]) -> None:
        self.name: str = spec["name"]
        self.files = [SourceFile(*entry) for entry in spec["files"]]
        """The declared inputs, sorted by path."""
        self._spec = spec
        self._warnings: set[tuple[str, int, str, str]] = set()

    @property
    def tools(self) -> dict[str, "Tool"]:
        """Those of the rule's `tools` and `optional_tools` that it was given, by name."""
        from codegenie.sdk.tools import Tool

        return {name: Tool(name, spec) for name, spec in self._spec.get("tools", {}).items()}

    @property
    def may_use_tools(self) -> bool:
        """False in the fast profile, where no optional tool is given and none is to be missed."""
        return bool(self._spec.get("profile", "full") == "full")

    def stream_files(self, stream: str) -> list[str]:
        return list(self._spec["streams"][stream])

    def warn(self, code: str, message: str, path: str | None = None, line: int | None = None) -> None:
        """Says what was lost, which lowers the confidence. Never quote the file: it may hold a secret."""
        self._warnings.add((path or "", line or 0, code, message))

    def report(self, path: str, warning: ParseWarning) -> None:
        self.warn(warning.code, warning.message, path, warning.line)

    @contextmanager
    def reading(self, file: SourceFile) -> Iterator[None]:
        """Turns a failure to read one file into a warning, so that the other files are still read."""
        try:
            yield
        except InputError as error:
            self.warn(error.code, error.message, error.path or file.path, error.line)
        except (TransientFailure, ProbeFailure, MemoryError):
            raise
        except Exception as error:
            self.warn("internal_error", f"The file could not be read: {describe_crash(error)}", file.path)

    def warnings(self) -> list[dict[str, Any]]:
        for file in self.files:
            if file.doubt:
                self.report(file.path, file.doubt)
        return [
            {"code": code, "path": redacted(Identifier(path)) or None, "line": line or None, "message": redact(message)}
            for path, line, code, message in sorted(self._warnings)
        ]

    def write_digests(self) -> None:
        digests = {file.path: Identifier(file.digest) for file in self.files if file.digest}
        write_json(self._spec["digests"], redacted(digests))


def describe_crash(error: BaseException) -> str:
    """Names the exception and its place, but not its text, which may quote a secret or a local path."""
    trace = error.__traceback__
    while trace and trace.tb_next and "pydantic" not in trace.tb_next.tb_frame.f_code.co_filename:
        trace = trace.tb_next
    place = f" at {os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}" if trace else ""
    return type(error).__name__ + place


def _fail(name: str, reason: str, message: str) -> NoReturn:
    flag = f"--@rules_codegenie//rules:failed_probes={name}:{reason}"
    hint = "build again" if reason == "stale_listing" else f"to get the rest of the context, build with {flag}"
    print(f"error: {name}: {redact(message)}\nhint: {hint}", file=sys.stderr)
    sys.exit(EXIT_CODES.get(reason, 1))


@contextmanager
def action() -> Iterator[dict[str, Any]]:
    """Gives the action's spec, under its deadline. What may not recur fails the action, which Bazel never caches."""
    spec = read_json(sys.argv[1])
    name, seconds = spec["name"], spec["timeout_seconds"]
    signal.signal(signal.SIGALRM, lambda *_: _fail(name, "timeout", f"it took more than {seconds} s"))
    signal.setitimer(signal.ITIMER_REAL, seconds)
    # A handler cannot interrupt C code, such as a parser. This signal has none, so it ends the process.
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds + _GRACE_SECONDS)
    try:
        yield spec
    except TransientFailure as failure:
        _fail(name, failure.reason, failure.message)
    except MemoryError:
        _fail(name, "out_of_memory", "it ran out of memory")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
