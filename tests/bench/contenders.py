"""The tools that are compared, each on its own copy of the folder."""

import asyncio
import contextlib
import os
import shutil
import statistics
import subprocess
import time
from collections import Counter

import psutil

from codegenie.bazel.install import find_or_install_bazel
from codegenie.bazel.locations import cache_folder
from codegenie.toolbox.catalog import tools_folder
from tests.bench.processes import handles, resident_bytes, watched
from tests.support.command_line import CommandLine
from tests.support.mcp_client import client
from tests.support.real_runners import npm_packages
from tests.support.repository import commit

_PEER_PACKAGES = ["dependency-cruiser@17", "typescript@5"]
_IDLE_SECONDS = 30  # Bazel collects its garbage after 10.


class Contender:
    def __init__(self, source, root):
        self.root = shutil.copytree(source, root, symlinks=True)
        if not (root / ".git").exists():
            commit(root)

    def daemons(self):
        return []

    def count(self, _):
        return Counter()

    def measure(self):
        """The seconds of one run, and the peaks of what all its processes hold together."""
        started, process = time.perf_counter(), self.start()
        with watched(lambda: [process.pid, *self.daemons()], self.root, self.count) as peaks:
            errors = process.communicate()[1]
        assert process.returncode == 0, errors
        return time.perf_counter() - started, peaks


class Codegenie(Contender):
    name = "codegenie"

    def __init__(self, source, base, options):
        settings = {"CODEGENIE_BAZEL": str(find_or_install_bazel().executable), "CODEGENIE_TOOLS": str(tools_folder())}
        self._cli = CommandLine(base, os.environ | settings)
        self._flags = ["--profile", options.profile, *(["--per-target"] if options.per_target else [])]
        super().__init__(source, self._cli.repo)

    def start(self):
        return self._cli.start("gather", self.root, *self._flags)

    def daemons(self):
        with contextlib.suppress(OSError, ValueError):
            return [int(file.read_text()) for file in self._cli.cache.glob("workspaces/*/output/server/server.pid.txt")]
        return []

    def count(self, pids):
        sandboxes = self._cli.cache.glob("workspaces/*/output/sandbox/*-sandbox/*")
        with contextlib.suppress(OSError):
            return handles(pids) + Counter(sandboxes=len(list(sandboxes)))
        return Counter()

    def output_bytes(self):
        return sum(file.stat().st_size for file in (self.root / ".codegenie/context").rglob("*") if file.is_file())

    def forget_all_but_the_shared_cache(self):
        self._cli.run("clean", self.root)
        shutil.rmtree(self.root / ".codegenie/context", ignore_errors=True)

    def forget_everything(self):
        self.forget_all_but_the_shared_cache()
        shutil.rmtree(self._cli.cache / "disk", ignore_errors=True)

    def _over_mcp(self, file, runs, before=lambda _: None, idle_seconds=0):
        """The median seconds to a fresh answer, without the first; then the bytes and handles that the servers hold."""

        async def ask():
            async with client(self.root, self._cli.environment) as connected:
                seconds = []
                for number in range(runs + 1):
                    before(number)
                    started = time.perf_counter()
                    answer = await connected.call_tool("reverse_lookup", {"module": file})
                    seconds.append(time.perf_counter() - started)
                    assert "changed since" not in answer.structured_content["confidence"].get("reason", ""), answer
                await asyncio.sleep(idle_seconds)
                servers = [*(child.pid for child in psutil.Process().children()), *self.daemons()]
                return statistics.median(seconds[1:]), resident_bytes(servers), handles(servers)

        return asyncio.run(ask())

    def time_queries(self, file, runs, edit):
        context = str(self.root / ".codegenie/context")

        by_cli = [time.perf_counter()]
        for _ in range(runs + 1):
            assert self._cli.run("query", "reverse-lookup", file, "--context", context).returncode == 0
            by_cli.append(time.perf_counter())
        cli = statistics.median(map(float.__sub__, by_cli[2:], by_cli[1:]))
        warm, idle_bytes, held = self._over_mcp(file, runs, idle_seconds=_IDLE_SECONDS)
        edited, *_ = self._over_mcp(file, runs, lambda number: edit(self.root, -number))
        return (
            f"\nreverse-lookup: {by_cli[1] - by_cli[0]:.2f} s the first time, then {cli:.2f} s by the CLI, "
            f"{warm * 1000:.0f} ms over MCP, and {edited:.2f} s over MCP straight after an edit"
            f"\nidle: the MCP server, Bazel and its workers hold {idle_bytes / 1e6:.0f} MB, {dict(held)}"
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
