"""Runs a program in a forked child, so that nothing that it does outlasts it."""

import gc
import json
import os
import select
import sys
import threading
import traceback
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from codegenie.worker.loaded import Loaded
from codegenie.worker.program import Program

_BY_SIGNAL = 128  # As a shell, and Bazel's sandbox, report it.


class Ending(NamedTuple):
    exit_code: int
    output: str
    loaded: Loaded | None


def _end_with(*pipes: int) -> None:
    """A child that outlived its worker, which Bazel kills on Ctrl-C, or Bazel itself, would write into the next build."""
    select.select(pipes, [], [])  # Nothing is written to them meanwhile, so this returns when one is closed.
    os._exit(1)


def _exit_code_of(program: Program, report: IO[bytes]) -> int:
    try:
        program.run()
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except BaseException:
        traceback.print_exc()
        return 1
    report.write(json.dumps(Loaded.now()).encode())
    return 0


def run_in_child(program: Program) -> Ending:
    gc.freeze()  # Else the child's collector would copy every page that it shares.
    lifeline, held_by_parent = os.pipe()
    with TemporaryFile(buffering=0) as output, TemporaryFile(buffering=0) as report:
        if (child := os.fork()) == 0:
            exit_code = 1
            try:
                os.close(held_by_parent)
                threading.Thread(target=_end_with, args=[lifeline, os.dup(0)], daemon=True).start()
                os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
                os.dup2(output.fileno(), 1)
                os.dup2(output.fileno(), 2)
                exit_code = _exit_code_of(program, report)
                sys.stdout.flush()
                sys.stderr.flush()
            finally:
                os._exit(exit_code)
        exit_code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        os.close(lifeline)
        os.close(held_by_parent)
        output.seek(0)
        report.seek(0)
        loaded = report.read() if exit_code == 0 else b""
        return Ending(
            exit_code if exit_code >= 0 else _BY_SIGNAL - exit_code,
            output.read().decode(errors="replace"),
            Loaded(*json.loads(loaded)) if loaded else None,
        )
