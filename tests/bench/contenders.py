"""The tools that are compared, each on its own copy of the folder."""

import asyncio
import contextlib
import os
import shutil
import statistics
import subprocess
import threading
import time

import psutil

from codegenie.bazel.install import find_or_install_bazel
from codegenie.bazel.locations import cache_folder
from codegenie.toolbox.catalog import tools_folder
from tests.support.command_line import CommandLine
from tests.support.mcp_client import client
from tests.support.real_runners import npm_packages
from tests.support.repository import commit

_PEER_PACKAGES = ["dependency-cruiser@17", "typescript@5"]
_SAMPLE_SECONDS = 0.1
_MOST_BYTES = 6e9
_LEAST_FREE_DISK = 2e9


def _resident_bytes(pids):
    total = 0
    pending = [(pid, None) for pid in pids]
    while pending:
        with contextlib.suppress(psutil.Error, OSError):
            pid, parents_program = pending.pop()
            process = psutil.Process(pid)
            program, resident = process.exe(), process.memory_info().rss
            # Between its fork and its exec, a child of the JVM shows the JVM's memory as its own.
            if not (program == parents_program and program.endswith("/java")):
                total += resident
            # psutil's children() reads every process of the machine, which would slow what is timed.
            for thread in os.listdir(f"/proc/{process.pid}/task"):
                with contextlib.suppress(OSError), open(f"/proc/{process.pid}/task/{thread}/children") as children:
                    pending += [(int(child), program) for child in children.read().split()]
    return total


def _kill_trees(pids):
    for pid in pids:
        with contextlib.suppress(psutil.Error):
            for process in [psutil.Process(pid), *psutil.Process(pid).children(recursive=True)]:
                process.kill()


class Contender:
    def __init__(self, source, root):
        self.root = shutil.copytree(source, root, symlinks=True)
        if not (root / ".git").exists():
            commit(root)

    def daemons(self):
        return []

    def measure(self):
        """The seconds of one run, and the peak of the summed resident memory of all its processes."""
        peaks, done, started = [0], threading.Event(), time.perf_counter()
        process = self.start()

        def sample():
            while not done.wait(_SAMPLE_SECONDS):
                peaks.append(_resident_bytes(own := [process.pid, *self.daemons()]))
                if peaks[-1] > _MOST_BYTES or shutil.disk_usage(self.root).free < _LEAST_FREE_DISK:
                    print(f"Stopped at {peaks[-1] / 1e9:.1f} GB of memory, or for want of disk", flush=True)
                    _kill_trees(own)

        threading.Thread(target=sample).start()
        errors = process.communicate()[1]
        seconds = time.perf_counter() - started
        done.set()
        assert process.returncode == 0, errors
        return seconds, max(peaks)


class Codegenie(Contender):
    name = "codegenie"

    def __init__(self, source, base, options):
        settings = {"CODEGENIE_BAZEL": str(find_or_install_bazel().executable), "CODEGENIE_TOOLS": str(tools_folder())}
        self._cli, self._profile = CommandLine(base, os.environ | settings), options.profile
        super().__init__(source, self._cli.repo)

    def start(self):
        return self._cli.start("gather", self.root, "--profile", self._profile)

    def daemons(self):
        with contextlib.suppress(OSError, ValueError):
            return [int(file.read_text()) for file in self._cli.cache.glob("workspaces/*/output/server/server.pid.txt")]
        return []

    def forget_all_but_the_shared_cache(self):
        self._cli.run("clean", self.root)
        shutil.rmtree(self.root / ".codegenie/context", ignore_errors=True)

    def forget_everything(self):
        self.forget_all_but_the_shared_cache()
        shutil.rmtree(self._cli.cache / "disk", ignore_errors=True)

    def _over_mcp(self, file, runs, before=lambda _: None):
        """The median seconds to a fresh answer, without the first."""

        async def ask():
            async with client(self.root, self._cli.environment) as connected:
                seconds = []
                for number in range(runs + 1):
                    before(number)
                    started = time.perf_counter()
                    answer = await connected.call_tool("reverse_lookup", {"module": file})
                    seconds.append(time.perf_counter() - started)
                    assert "changed since" not in answer.structured_content["confidence"].get("reason", ""), answer
                return statistics.median(seconds[1:])

        return asyncio.run(ask())

    def time_queries(self, file, runs, edit):
        context = str(self.root / ".codegenie/context")

        by_cli = [time.perf_counter()]
        for _ in range(runs + 1):
            assert self._cli.run("query", "reverse-lookup", file, "--context", context).returncode == 0
            by_cli.append(time.perf_counter())
        cli = statistics.median(map(float.__sub__, by_cli[2:], by_cli[1:]))
        warm, edited = self._over_mcp(file, runs), self._over_mcp(file, runs, lambda number: edit(self.root, -number))
        return (
            f"\nreverse-lookup: {by_cli[1] - by_cli[0]:.2f} s the first time, then {cli:.2f} s by the CLI, "
            f"{warm * 1000:.0f} ms over MCP, and {edited:.2f} s over MCP straight after an edit"
        )


class DependencyCruiser(Contender):
    name = "dependency-cruiser"

    def __init__(self, source, base, _):
        super().__init__(source, base / "repo")
        self._cache, prefix = base / "cache", cache_folder() / "test-tools/dependency-cruiser"
        self._program = prefix / "node_modules/.bin/depcruise"
        if not self._program.exists():
            subprocess.run(
                ["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, *_PEER_PACKAGES], check=True
            )

    def start(self):
        options = ["--no-config", "--ts-pre-compilation-deps", "--cache", self._cache, "--output-type", "json"]
        return subprocess.Popen(
            [self._program, ".", *options], cwd=self.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )

    def forget_everything(self):
        shutil.rmtree(self._cache, ignore_errors=True)

    # Its cache is not one that clones share.
    forget_all_but_the_shared_cache = forget_everything


class CodeGraph(Contender):
    name = "CodeGraph"

    def __init__(self, source, base, _):
        super().__init__(source, base / "repo")
        self._program = npm_packages("@colbymchenry/codegraph@1.6.1") / ".bin/codegraph"

    def start(self):
        command = [self._program, "sync" if (self.root / ".codegraph").exists() else "init"]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, cwd=self.root, env=os.environ | {"DO_NOT_TRACK": "1"}, **streams)

    def forget_everything(self):
        shutil.rmtree(self.root / ".codegraph", ignore_errors=True)

    forget_all_but_the_shared_cache = forget_everything
