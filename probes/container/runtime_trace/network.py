"""A network of one loopback interface, in which a scenario's program and its steps meet."""

import ctypes
import fcntl
import http.client
import multiprocessing
import os
import signal
import socket
import struct
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

from codegenie import sdk
from codegenie_schemas.scenarios import Step

T = TypeVar("T")

_CLONE_NEWUSER, _CLONE_NEWNET = 0x10000000, 0x40000000
_SIOCSIFFLAGS, _UP_LOOPBACK_RUNNING = 0x8914, 0x49
_LISTENING = "0A"
_DNS_HEADER_BYTES, _NO_SUCH_NAME = 12, b"\x81\x83\x00\x01" + bytes(6)
_MOST_NAMES = 1000


def unavailable(cause: str) -> sdk.TransientFailure:
    """Another machine may allow it, so this must not be cached."""
    return sdk.TransientFailure("sandbox_unavailable", f"The image was not run: {cause}")


def _leave_the_network() -> None:
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(_CLONE_NEWUSER | _CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    for name, text in (("setgroups", "deny"), ("uid_map", f"0 {user} 1"), ("gid_map", f"0 {group} 1")):
        Path("/proc/self", name).write_text(text)
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _UP_LOOPBACK_RUNNING))
    with suppress(OSError):  # As container engines do, so that port 80 needs no capability.
        Path("/proc/sys/net/ipv4/ip_unprivileged_port_start").write_text("0")


def _work_offline(work: Callable[[], T], results: Connection) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Unwinding stops all that was started.
    try:
        _leave_the_network()
    except (OSError, AttributeError):
        results.send((False, unavailable("this machine does not allow user and network namespaces").args[0]))
        return
    try:
        results.send((True, work()))
    except sdk.TransientFailure as failure:
        results.send((False, failure.message))


def offline(work: Callable[[], T]) -> T:
    """Calls `work` in a child process that has a network namespace of its own, or not at all."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_work_offline, args=(work, sender))
    child.start()
    sender.close()
    try:
        succeeded, result = receiver.recv()
    except EOFError:
        raise sdk.TransientFailure("tool_killed", "The process that runs a scenario ended early") from None
    except BaseException:
        child.terminate()
        raise
    finally:
        child.join()
    if not succeeded:
        raise sdk.TransientFailure("sandbox_unavailable", result)
    return result  # type: ignore[no-any-return]


def listening_ports() -> list[int]:
    """Read from the kernel's table, since connecting would show up in the trace."""
    rows = []
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError):
            rows += [line.split() for line in Path("/proc/self/net", table).read_text().splitlines()[1:]]
    return sorted({int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == _LISTENING})


def request(step: Step, port: int, seconds: float) -> int | None:
    """The status of the answer, if one came."""
    method, _, path = (step.http or "").rpartition(" ")
    for address in ("127.0.0.1", "::1"):
        with closing(http.client.HTTPConnection(address, port, timeout=seconds)) as connection:
            try:
                connection.request(method or "GET", path, step.body and step.body.encode(), step.headers)
                return connection.getresponse().status
            except ConnectionRefusedError:
                continue
            except (OSError, ValueError, http.client.HTTPException):
                break
    return None


def record_lookups(names: set[str]) -> None:
    """Stands in for a name server that knows no name, and adds each that it is asked for to `names`."""
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind(("127.0.0.1", 53))

    def serve() -> None:
        while True:
            query, client = server.recvfrom(4096)
            labels, position = [], _DNS_HEADER_BYTES
            while position < len(query) and (length := query[position]):
                labels.append(query[position + 1 : position + 1 + length].decode(errors="replace"))
                position += 1 + length
            if labels and len(names) < _MOST_NAMES:
                names.add(".".join(labels).lower())
            with suppress(OSError):
                server.sendto(query[:2] + _NO_SUCH_NAME + query[_DNS_HEADER_BYTES : position + 5], client)

    threading.Thread(target=serve, daemon=True).start()
