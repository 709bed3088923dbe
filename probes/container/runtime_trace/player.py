"""The program that plays one scenario, in a network namespace of its own. `isolation.py` starts it.

It is the only code of a gather that opens a socket, so nothing imports it.
"""

import fcntl
import http.client
import os
import pickle
import socket
import struct
import sys
import threading
from contextlib import closing, suppress
from pathlib import Path

from codegenie_schemas.scenarios import Step
from probes.container.runtime_trace.isolation import NETWORK_NAMESPACE, Job, Played
from probes.container.runtime_trace.scenario import play

_SIOCSIFFLAGS, _UP_LOOPBACK_RUNNING = 0x8914, 0x49
_DNS_HEADER_BYTES, _NO_SUCH_NAME = 12, b"\x81\x83\x00\x01" + bytes(6)
_MOST_NAMES = 1000


def _start_loopback() -> None:
    with socket.socket() as handle:
        fcntl.ioctl(handle, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _UP_LOOPBACK_RUNNING))
    with suppress(OSError):  # As container engines do, so that port 80 needs no capability.
        Path("/proc/sys/net/ipv4/ip_unprivileged_port_start").write_text("0")


def _request(step: Step, port: int, seconds: float) -> int | None:
    method, _, path = (step.http or "").rpartition(" ")
    for address in ("127.0.0.1", "::1"):
        with closing(http.client.HTTPConnection(address, port, timeout=seconds)) as connection:
            try:
                connection.request(method or "GET", path, step.body and step.body.encode(), step.headers)
                return connection.getresponse().status
            except ConnectionRefusedError:
                continue
            except TimeoutError:
                raise
            except (OSError, ValueError, http.client.HTTPException):
                break
    return None


def _serve_names(server: socket.socket, asked_for: set[str]) -> None:
    """Stands in for a name server that knows no name."""
    while True:
        query, client = server.recvfrom(4096)
        labels, position = [], _DNS_HEADER_BYTES
        while position < len(query) and (length := query[position]):
            labels.append(query[position + 1 : position + 1 + length].decode(errors="replace"))
            position += 1 + length
        if labels and len(asked_for) < _MOST_NAMES:
            asked_for.add(".".join(labels).lower())
        with suppress(OSError):
            server.sendto(query[:2] + _NO_SUCH_NAME + query[_DNS_HEADER_BYTES : position + 5], client)


def main() -> None:
    job: Job = pickle.loads(Path(sys.argv[1]).read_bytes())
    if os.readlink(NETWORK_NAMESPACE) == job.callers_network:
        sys.exit("error: a scenario must have a network namespace of its own")
    _start_loopback()
    looked_up: set[str] = set()
    server = socket.socket(type=socket.SOCK_DGRAM)
    server.bind(("127.0.0.1", 53))
    threading.Thread(target=_serve_names, args=(server, looked_up), daemon=True).start()
    outcome = play(job.sandbox, job.plan, job.seconds, _request)
    sys.stdout.buffer.write(pickle.dumps(Played(outcome, job.sandbox.logs, set(looked_up))))


if __name__ == "__main__":
    main()
