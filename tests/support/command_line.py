"""Runs the `codegenie` command of this checkout."""

import json
import shutil
import subprocess
import sys

from codegenie.bazel.ownership import MARK
from tests.support.context import Context
from tests.support.declarations import CHECKOUT
from tests.support.real_runners import unpacked_wheels


class CommandLine:
    def __init__(self, base, environment):
        self.repo, self.home, self.out, self.cache = (base / name for name in ("repo", "home", "out", "cache"))
        self.command = [sys.executable, "-m", "codegenie"]
        self.environment = environment | {
            "CODEGENIE_HOME": str(self.home),
            "CODEGENIE_CACHE": str(self.cache),
            "PYTHONPATH": f"{CHECKOUT / 'tools'}:{CHECKOUT / 'schemas'}",
        }

    def share_wheels(self):
        self.cache.mkdir(mode=0o700)
        (repositories := self.cache / "repositories").mkdir(mode=0o700)
        (repositories / MARK).touch()
        (repositories / "contents").symlink_to(unpacked_wheels())

    def start_afresh(self):
        for folder in (self.repo, self.home, self.out):
            shutil.rmtree(folder, ignore_errors=True)
        self.repo.mkdir()
        return self

    def start(self, *arguments, **environment):
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            cwd=self.repo.parent,
            env=self.environment | environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def run(self, *arguments, **environment):
        process = self.start(*arguments, **environment)
        stdout, stderr = process.communicate(timeout=900)
        assert "Traceback" not in stderr, stderr
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def gather(self, *arguments, **environment):
        """Gathers `repo` into `out`. The `Context` also has the `record`, what `ran`, and what was `printed`."""
        done = self.run("gather", self.repo, "--out", self.out, "--json", *arguments, **environment)
        assert done.returncode == 0, done.stderr
        context = Context(self.out, self.repo)
        context.record, context.printed = json.loads(done.stdout), done.stdout + done.stderr
        probes = context.record["probes"].items()
        context.ran = {name for name, probe in probes if probe["execution"] == "ran"} - {"index_health", "listing"}
        return context
