"""Plays one scenario."""

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from codegenie_schemas.scenarios import Step
from codegenie_schemas.slices.runtime_trace import Completed, Failed
from probes.container.runtime_trace.plans import Plan, signal_number
from probes.container.runtime_trace.sandbox import Running, Sandbox

# Sends a step's request to a port, and within so many seconds returns the status of the answer, if one came.
Send = Callable[[Step, int, float], int | None]

LARGEST_TRACE_BYTES = 64_000_000
_LISTENING = "0A"
_POLL_SECONDS = 0.02
_QUIET_SECONDS, _LONGEST_SETTLING_SECONDS = 0.3, 3
_WAIT_SECONDS = {"listen": 30, "exit": 30, "time": 5}


def _listening_ports() -> list[int]:
    """Read from the kernel's table, since connecting would show up in the trace."""
    rows = []
    for table in ("tcp", "tcp6"):
        with suppress(FileNotFoundError):
            rows += [line.split() for line in Path("/proc/self/net", table).read_text().splitlines()[1:]]
    return sorted({int(row[1].rpartition(":")[2], 16) for row in rows if row[3] == _LISTENING})


class _Stop(Exception):
    def __init__(self, outcome: Failed) -> None:
        self.outcome = outcome


class _Play:
    def __init__(self, sandbox: Sandbox, plan: Plan, seconds: float, send: Send) -> None:
        self._sandbox, self._plan, self._scenario = sandbox, plan, plan.scenario
        self._send = send
        self._deadline = time.monotonic() + seconds

    def _trace_size(self) -> int:
        return sum(log.size() for log in self._sandbox.logs)

    def _until(self, is_done: Callable[[], object], seconds: float = float("inf")) -> bool:
        end = time.monotonic() + seconds
        while not is_done():
            if self._trace_size() > LARGEST_TRACE_BYTES:
                raise _Stop(Failed(reason="trace_too_large", message="Its trace grew past 64 MB"))
            if time.monotonic() > self._deadline:
                raise _Stop(Failed(reason="timeout", message="It ran out of time"))
            if time.monotonic() > end:
                return False
            time.sleep(_POLL_SECONDS)
        return True

    def _settle(self, main: Running) -> None:
        """Lets it finish what it is doing, so that reruns agree."""
        end, size = time.monotonic() + _LONGEST_SETTLING_SECONDS, -1
        while size != (size := self._trace_size()) and time.monotonic() < end:
            self._until(lambda: main.process.poll() is not None, _QUIET_SECONDS)

    def _listens(self) -> bool:
        ports = _listening_ports()
        return self._scenario.port in ports if self._scenario.port else bool(ports)

    def _check_exit(self, main: Running, *also_accepted: int) -> int | None:
        code, accepted = main.process.poll(), self._scenario.exit_codes
        if code is not None and accepted != "any" and code not in (*accepted, *also_accepted):
            raise _Stop(Failed(reason="exit_code", message=f"The program exited with {code}"))
        return code

    def _wait_until_ready(self, main: Running) -> bool:
        """False if it ended in a way that the scenario allows, though it was to listen."""
        wait_for = self._scenario.wait_for
        seconds = self._scenario.wait_seconds or _WAIT_SECONDS[wait_for]
        in_time = self._until(
            lambda: main.process.poll() is not None or (wait_for != "exit" and self._listens()), seconds
        )
        if not in_time and wait_for != "time":
            message = f"The program did not {wait_for} within {seconds:g} s; if it never does, set `wait_for: time`"
            raise _Stop(Failed(reason="timeout", message=message))
        self._settle(main)
        return self._check_exit(main) is None or wait_for != "listen"

    def _request(self, step: Step) -> str | None:
        ports = _listening_ports()
        port = (
            step.port
            or self._scenario.port
            or next((exposed for exposed in self._plan.exposed if exposed in ports), None)
        )
        status = None
        if port := port or next(iter(ports), None):
            status = self._send(step, port, max(_POLL_SECONDS, min(30, self._deadline - time.monotonic())))
        if status is None:
            return "got no HTTP answer"
        return None if step.status in (None, status) else f"got the status {status}"

    def _command(self, step: Step, command: list[str]) -> str | None:
        with self._sandbox.started(command, self._plan) as running:
            self._until(lambda: running.process.poll() is not None)
        code = running.process.poll()
        return None if code == step.exit_code else f"exited with {code}"

    def _stop(self, main: Running, name: str) -> int | None:
        if not (number := signal_number(name)):
            raise _Stop(Failed(reason="step_failed", message="Its stop signal is not known"))
        main.send(number)
        if not self._until(lambda: main.process.poll() is not None, seconds := self._scenario.stop_seconds):
            if not main.can_receive(number):
                raise _Stop(
                    Failed(reason="step_failed", message=f"The program ignores {name}, as PID 1 does by default")
                )
            raise _Stop(Failed(reason="timeout", message=f"The program still ran {seconds:g} s after {name}"))
        return self._check_exit(main, 128 + number)

    def run(self) -> Completed:
        with self._sandbox.started(self._plan.command, self._plan) as main:
            if not self._wait_until_ready(main):
                if main.process.poll() == 0 and self._scenario.exit_codes != "any":
                    raise _Stop(Failed(reason="not_ready", message="The program ended without listening"))
                return Completed(exit_code=main.process.poll())
            for number, step in enumerate(self._scenario.steps, start=1):
                if problem := self._command(step, step.run) if step.run else self._request(step):
                    raise _Stop(Failed(reason="step_failed", message=f"Step {number} {problem}"))
                self._settle(main)
            signal = self._scenario.signal
            return Completed(exit_code=self._stop(main, signal) if signal else self._check_exit(main))


def play(sandbox: Sandbox, plan: Plan, seconds: float, send: Send) -> Completed | Failed:
    try:
        return _Play(sandbox, plan, seconds, send).run()
    except _Stop as stop:
        return stop.outcome
    except TimeoutError:
        return Failed(reason="timeout", message="A request was not answered in time")
