"""Hands a scenario to `player.py`, in namespaces where there is no network and from which no process is left over."""

import os
import pickle
import sys
import tempfile
from typing import NamedTuple

from codegenie import sdk
from codegenie_schemas.slices.runtime_trace import Completed, Failed
from probes.container.runtime_trace.plans import Plan
from probes.container.runtime_trace.sandbox import Log, Sandbox

NETWORK_NAMESPACE = "/proc/self/ns/net"

_NAMESPACES = ("--user", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
_SPARE_SECONDS = 60


class Job(NamedTuple):
    sandbox: Sandbox
    plan: Plan
    seconds: float
    callers_network: str


class Played(NamedTuple):
    outcome: Completed | Failed
    logs: list[Log]
    looked_up: set[str]


def unavailable(cause: str) -> sdk.TransientFailure:
    """Another machine may allow it, so this must not be cached."""
    return sdk.TransientFailure("sandbox_unavailable", f"The image was not run: {cause}")


def play_isolated(unshare: sdk.Tool, sandbox: Sandbox, plan: Plan, seconds: float) -> Played:
    environment = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path)), "PYTHONDONTWRITEBYTECODE": "1"}
    with tempfile.NamedTemporaryFile() as job:
        pickle.dump(Job(sandbox, plan, seconds, os.readlink(NETWORK_NAMESPACE)), job)
        job.flush()
        player = [sys.executable, "-m", f"{__package__}.player", job.name]
        done = unshare.run([*_NAMESPACES, *player], env=environment, ok=None, timeout=seconds + _SPARE_SECONDS)
    if done.exit_code:
        raise unavailable("its user, network and process namespaces could not be set up on this machine")
    played: Played = pickle.loads(done.stdout)
    return played
