"""Speaks the JSON form of Bazel's worker protocol, one request at a time."""

import json
import os
import select
import sys

from codegenie.worker.child import run_in_child
from codegenie.worker.loaded import Loaded
from codegenie.worker.program import Program

_IDLE_SECONDS = 300


def serve() -> None:
    last_loaded: dict[str, Loaded | None] = {}
    while True:
        # Bazel sends nothing before it has its answer, so no request can be waiting in the buffer.
        if last_loaded and not select.select([sys.stdin], [], [], _IDLE_SECONDS)[0]:
            os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])  # Gives back what it loaded.
        if not (line := sys.stdin.buffer.readline()):
            return
        program = Program(*json.loads(line)["arguments"])
        # What a run loads on demand is loaded here only once its program recurs, since most run once in a cold gather.
        if program.main not in last_loaded:
            program.import_libraries()
        elif loaded := last_loaded[program.main]:
            loaded.load()
        ending = run_in_child(program)
        last_loaded[program.main] = ending.loaded
        print(json.dumps({"exitCode": ending.exit_code, "output": ending.output}), flush=True)
