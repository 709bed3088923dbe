"""Starts a command in the image, under strace, with no capabilities and none of this machine's files."""

import os
import re
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

from codegenie import sdk
from probes.container.runtime_trace.plans import Plan

# A call marked with ? does not exist on every processor.
_CALLS = (
    "?open,openat,?openat2,?creat,?mkdir,mkdirat,?rename,?renameat,renameat2,chdir,fchdir,?stat,?newfstatat,statx,?access,"
    "faccessat,execve,execveat,clone,?clone3,?fork,?vfork,socket,bind,listen,connect"
)
_STRACE = f"-f -qq -y -s 4096 --seccomp-bpf --pidns-translation -e signal=none -e trace={_CALLS}".split()
_ISOLATION = [
    "--unshare-user",
    "--unshare-pid",
    "--unshare-ipc",
    "--unshare-uts",
    "--unshare-cgroup-try",
    "--hostname",
    "container",
    "--cap-drop",
    "ALL",
    "--as-pid-1",
    "--die-with-parent",
    "--new-session",
    "--clearenv",
]


_LAST_LINES_SECONDS = 5  # For strace to finish its log.


class Log(NamedTuple):
    trace: Path
    info: Path  # What bwrap says of the sandbox.

    def first_pid(self) -> int | None:
        """The sandbox's first process, as this machine numbers it."""
        found = re.search(r'"child-pid":\s*(\d+)\D', self.info.read_text())
        return int(found[1]) if found else None

    def size(self) -> int:
        return self.trace.stat().st_size


class _Process(Protocol):
    def poll(self) -> int | None: ...


class Running(NamedTuple):
    process: _Process
    log: Log

    def can_receive(self, number: int) -> bool:
        """The kernel drops a signal to PID 1 unless that catches it, or blocks it in order to wait for it."""
        try:
            status = Path(f"/proc/{self.log.first_pid()}/status").read_text()
        except OSError:
            return True
        return any(int(mask, 16) >> (number - 1) & 1 for mask in re.findall(r"Sig(?:Cgt|Blk):\s*(\w+)", status))

    def send(self, number: int) -> None:
        if self.process.poll() is None and (pid := self.log.first_pid()):
            with suppress(ProcessLookupError):
                os.kill(pid, number)


class Sandbox:
    def __init__(self, tools: dict[str, sdk.Tool], folder: Path, account: tuple[int, int, str]) -> None:
        self._strace, self._bwrap, self._folder, self._account = tools["strace"], tools["bwrap"], folder, account
        self.root = folder / "root"
        self.logs: list[Log] = []

    def _bwrap_command(self, command: list[str], plan: Plan, info: int) -> list[str]:
        user, group, home = self._account
        return [
            *(self._bwrap.location, *_ISOLATION, "--info-fd", str(info), "--uid", str(user), "--gid", str(group)),
            *("--bind", str(self.root), "/", "--proc", "/proc", "--dev", "/dev", "--chdir", plan.workdir),
            *(word for pair in ({"HOME": home} | plan.environment).items() for word in ("--setenv", *pair)),
            *("--", *command),
        ]

    @contextmanager
    def started(self, command: list[str], plan: Plan) -> Iterator[Running]:
        """It shares the caller's network, so only `player.py` may call this."""
        log = Log(self._folder / f"{len(self.logs)}.trace", self._folder / f"{len(self.logs)}.info")
        self.logs.append(log)
        log.trace.touch()
        with log.info.open("wb") as info:
            arguments = [*_STRACE, "-o", str(log.trace), *self._bwrap_command(command, plan, info.fileno())]
            with self._strace.started(arguments, pass_fds=[info.fileno()]) as process:
                running = Running(process, log)
                try:
                    yield running
                finally:
                    running.send(signal.SIGKILL)  # The end of its first process ends the whole sandbox.
                    end = time.monotonic() + _LAST_LINES_SECONDS
                    while process.poll() is None and time.monotonic() < end:
                        time.sleep(0.01)
