"""A module that uses the rules, built with plain Bazel."""

import json
import os
import shutil
import subprocess
from typing import NamedTuple

from codegenie.bazel.install import bazelisk_environment
from codegenie.gather.execution_log import read_spawns
from tests.support.context import Context
from tests.support.declarations import CHECKOUT
from tests.support.real_runners import unpacked_wheels
from tests.support.repository import write_files

QUICK_JVM = ["--host_jvm_args=-XX:TieredStopAtLevel=1", "--host_jvm_args=-XX:+UseSerialGC"]


class Build(NamedTuple):
    exit_code: int
    output: str
    spawns: list

    def ran(self, *mnemonics):
        """The names of the actions that were not taken from a cache, with repeats."""
        return sorted(spawn.name for spawn in self.spawns if not spawn.cached and spawn.mnemonic in mnemonics)


class Consumer:
    def __init__(self, base, bazel):
        self.base, self.root, self.disk_cache = base, base / "repo", base / "disk"
        self._bazel = bazel
        self._offline = subprocess.run(
            [CHECKOUT / "tools/offline/bazelrc"], capture_output=True, text=True, check=True
        ).stdout
        self._offline += f"common '--repo_contents_cache={unpacked_wheels()}'\nbuild --nobuild_runfile_links\n"

    def lay_out(self, files=None, example="smoke"):
        """Starts again from one of `tests/e2e`, in the same folder, so that the warm server must notice it all."""
        self.root.mkdir(exist_ok=True)
        for entry in self.root.iterdir():
            shutil.rmtree(entry) if entry.is_dir() and not entry.is_symlink() else entry.unlink()
        shutil.copytree(CHECKOUT / "tests/e2e" / example, self.root, dirs_exist_ok=True)
        module = (self.root / "MODULE.bazel").read_text().replace('"../../.."', json.dumps(str(CHECKOUT)))
        return write_files(self.root, {"MODULE.bazel": module, ".bazelrc": self._offline, **(files or {})})

    def bazel(self, *arguments):
        startup = [f"--output_base={self.base / 'output'}", "--nohome_rc", *QUICK_JVM]
        command = self._bazel.command(*startup, *arguments)
        environment = os.environ | bazelisk_environment()
        return subprocess.run(
            command, cwd=self.root, env=environment, capture_output=True, text=True, timeout=900, check=False
        )

    def attempt(self, *arguments, command="build"):
        log = self.base / "execution-log.json"
        log.unlink(missing_ok=True)
        options = [f"--execution_log_json_file={log}", f"--disk_cache={self.disk_cache}", "--noshow_progress"]
        done = self.bazel(command, *options, *arguments)
        return Build(done.returncode, done.stdout + done.stderr, read_spawns(log))

    def build(self, *arguments):
        build = self.attempt(*(arguments or ["//:repo_context"]))
        assert build.exit_code == 0, build.output
        return build

    def context(self, path="repo_context"):
        return Context(self.root / "bazel-bin" / path, self.root)
