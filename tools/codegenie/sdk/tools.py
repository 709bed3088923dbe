"""The one place where a probe starts another program."""

import json
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Container, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any, NamedTuple

from codegenie.sdk.errors import ProbeFailure, TransientFailure
from codegenie.sdk.output import read_json

OUTPUT_BYTES = 64_000_000
_SYSTEM_PATH = ("/usr/bin", "/bin", "/usr/sbin", "/sbin")
_KILLED_IN_A_WRAPPER = (128 + signal.SIGKILL, 128 + signal.SIGTERM)
_STDERR_BYTES = 8_000_000  # Only its end is kept.

Argument = str | os.PathLike[str]


class ToolOutput(NamedTuple):
    tool: str
    exit_code: int
    stdout: bytes
    stderr: str

    def json(self) -> Any:
        with understanding(self.tool):
            return json.loads(self.stdout)

    def json_lines(self) -> list[Any]:
        with understanding(self.tool):
            return [json.loads(line) for line in self.stdout.split(b"\n") if line.strip()]


@contextmanager
def understanding(tool: str) -> Iterator[None]:
    """Wraps code that picks a tool's output apart. Output of another shape fails the probe, and is never quoted."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ProbeFailure(
            "bad_tool_output", f"The output of {tool} is cut short, or not of the expected form"
        ) from None


class Tool:
    """One of the `tools` or `optional_tools` that the rule declares. No other program can be started."""

    def __init__(self, name: str, spec: dict[str, str]) -> None:
        found: dict[str, Any] = {"location": os.path.abspath(spec["file"])} if "file" in spec else _locate(name, spec)
        self.name = name
        self.location: str = found["location"]
        """The executable, or for a database its folder or file. Never put it in an output."""
        self.version: str | None = found.get("version")
        """None if it was supplied as a Bazel label."""
        self.prefix: str | None = found.get("prefix")
        """Where `codegenie tools install` put it, if it did."""
        self._search_path: list[str] = found.get("search_path", [])

    @contextmanager
    def started(
        self, arguments: Sequence[Argument], *, cwd: Argument | None = None, env: Mapping[str, str] = {}, **streams: Any
    ) -> Iterator["subprocess.Popen[bytes]"]:
        """For a caller that signals or times the program itself. All that it started is killed on the way out.

        It gets an empty home folder, and no variable but those in `env`. `streams` are `Popen`'s.
        """
        with tempfile.TemporaryDirectory(prefix="home-", ignore_cleanup_errors=True) as home:
            path = os.pathsep.join([*self._search_path, *_SYSTEM_PATH])
            environment = {"PATH": path, "HOME": home, "TMPDIR": home, "LC_ALL": "C.UTF-8", "NO_COLOR": "1", **env}
            streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL) | streams
            try:
                process = subprocess.Popen(
                    [self.location, *arguments], cwd=cwd or home, env=environment, start_new_session=True, **streams
                )
            except OSError as error:
                raise TransientFailure("tool_unavailable", f"{self.name} did not start: {error.strerror}") from None
            with process:
                try:
                    yield process
                finally:
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)

    def run(
        self,
        arguments: Sequence[Argument],
        *,
        cwd: Argument | None = None,
        env: Mapping[str, str] = {},
        ok: Container[int] | None = (0,),
        timeout: float | None = None,
        stdin: IO[bytes] | None = None,
    ) -> ToolOutput:
        """Runs it to its end, within `timeout` seconds and the rule's own. `ok=None` accepts every exit code."""
        deadline = time.monotonic() + timeout if timeout else None
        pipes = {"stdin": stdin or subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with self.started(arguments, cwd=cwd, env=env, **pipes) as process:
            try:
                stdout, stderr = self._drain(process, deadline)
                exit_code = process.wait(_time_left(deadline))
            except subprocess.TimeoutExpired:
                raise TransientFailure("timeout", f"{self.name} took more than {timeout} s") from None
        if exit_code < 0 or (ok is not None and exit_code not in ok and exit_code in _KILLED_IN_A_WRAPPER):
            raise TransientFailure("tool_killed", f"{self.name} was ended by signal {abs(exit_code) % 128}")
        if "No space left on device" in stderr and exit_code:
            raise TransientFailure("tool_killed", f"{self.name} ran out of disk space")
        if exit_code in (126, 127) and ok is not None and exit_code not in ok and "No such file" in stderr:
            raise TransientFailure("tool_unavailable", f"{self.name} lacks its interpreter or a library")
        if ok is not None and exit_code not in ok:
            # Its own words are left out, as they may quote a file or name a path of this machine.
            raise ProbeFailure("tool_failed", f"{self.name} exited with {exit_code}")
        return ToolOutput(self.name, exit_code, stdout, stderr)

    def read_output(self, path: Argument, limit: int = OUTPUT_BYTES) -> bytes:
        """A file that it was told to write."""
        try:
            with open(path, "rb") as file:
                data = file.read(limit + 1)
        except FileNotFoundError:
            raise ProbeFailure("bad_tool_output", f"{self.name} wrote no result") from None
        self._check_size(len(data), limit)
        return data

    def _check_size(self, size: int, limit: int = OUTPUT_BYTES) -> None:
        if size > limit:
            raise ProbeFailure("tool_output_too_large", f"{self.name} wrote more than {limit // 1_000_000} MB")

    def _drain(self, process: "subprocess.Popen[bytes]", deadline: float | None) -> tuple[bytes, str]:
        stdout, stderr = bytearray(), bytearray()
        with selectors.DefaultSelector() as selector:
            for pipe, buffer in ((process.stdout, stdout), (process.stderr, stderr)):
                if pipe:
                    selector.register(pipe, selectors.EVENT_READ, buffer)
            while selector.get_map():
                for key, _ in selector.select(_time_left(deadline)):
                    if chunk := os.read(key.fd, 1 << 20):
                        key.data.extend(chunk)
                    else:
                        selector.unregister(key.fileobj)
                self._check_size(len(stdout))
                del stderr[:-_STDERR_BYTES]
        return bytes(stdout), stderr.decode(errors="replace")


def _time_left(deadline: float | None) -> float | None:
    if deadline is None:
        return None
    if (left := deadline - time.monotonic()) <= 0:
        raise subprocess.TimeoutExpired("", 0)
    return left


def _locate(name: str, spec: dict[str, str]) -> Any:
    """The key stands for a tool of this machine, whose description lies beside the file that the key links to."""
    try:
        return read_json(os.path.realpath(spec["key"]).removesuffix(".key") + ".json")
    except OSError:
        raise TransientFailure("tool_unavailable", f"{name} is not on the machine that runs this action") from None
