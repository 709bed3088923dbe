"""Runs Bazel until the context is built, or cannot be."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Callable
from typing import Literal, NamedTuple

from codegenie.bazel.install import Bazel, bazelisk_environment
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.execution_log import Spawn, read_spawns
from codegenie.gather.remote import Remote
from codegenie.gather.terminal import Progress
from codegenie.gather.workspace import Workspace, build_options, disk_cache_folder

Mode = Literal["fresh", "cached-only", "force-refresh"]

_IMPORT_ERROR = re.compile(r"(?m)^(?:ModuleNotFound|Import)Error: [^(\n]*[^(\s]")
_PROGRESS_LINE = re.compile(r"\[[\d,]+ / [\d,]+\].*|(?:Analyzing|Loading|Starting local Bazel server|Computing main).*")
_MOST_ATTEMPTS = 5
_SERVER_DIED = 37
_REMOTE_FAILED = (32, 34, 39)


_LIKELY_CAUSES = {
    signal.SIGKILL: "the system ran out of memory, or someone killed it",
    signal.SIGTERM: "another program stopped it, as a CI job's time limit does",
    signal.SIGXFSZ: "a file outgrew the limit of `ulimit -f`",
    signal.SIGXCPU: "it outran the limit of `ulimit -t`",
    signal.SIGBUS: "the cache's disk is full",
    signal.SIGILL: "it was built for another processor",
    signal.SIGSEGV: "it crashed, as it does under a low `ulimit -v`",
    signal.SIGABRT: "it could not get memory or threads; see `ulimit -a`",
}


def how_it_ended(exit_code: int) -> str:
    """A launcher that is a script passes a signal on as 128 plus its number."""
    number = -exit_code if exit_code < 0 else exit_code - 128
    if number not in set(signal.Signals):
        return f"exited with {exit_code}"
    ended_by = signal.Signals(number)
    cause = f" (most likely {_LIKELY_CAUSES[ended_by]})" if ended_by in _LIKELY_CAUSES else ""
    return f"was ended by {ended_by.name}{cause}"


class _Outcome(NamedTuple):
    exit_code: int
    output: str
    spawns: list[Spawn]

    @property
    def lost_a_process(self) -> bool:
        """Bazel's server or a worker died, which need not recur."""
        return self.exit_code == _SERVER_DIED or "Worker process " in self.output


class Builder:
    """`relist` lists the files again, and says whether that changed anything."""

    def __init__(
        self, bazel: Bazel, workspace: Workspace, progress: Progress, options: list[str], relist: Callable[[], bool]
    ) -> None:
        self._bazel, self._workspace, self._progress, self._relist = bazel, workspace, progress, relist
        self._options = [*build_options(), *options]
        self._remotes: list[Remote] = []
        self.spawns: list[Spawn] = []
        self.warnings: list[str] = []

    def use_remote(self, remote: Remote) -> None:
        if problem := remote.problem():
            self.warnings.append(f"{remote} cannot be reached ({problem}), so it was not used")
        else:
            self._remotes.append(remote)

    def _run(self, *arguments: str) -> tuple[int, str]:
        lines = []
        credentials = {name: value for remote in self._remotes for name, value in remote.environment().items()}
        with subprocess.Popen(
            self._workspace.command(self._bazel, *arguments),
            cwd=self._workspace.module,
            env={**os.environ, **bazelisk_environment(), **credentials},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
        ) as client:
            try:
                for line in client.stdout or ():
                    if found := _PROGRESS_LINE.match(line):
                        self._progress.show(found[0])
                    elif line.strip():
                        lines.append(line)
            except KeyboardInterrupt:
                client.send_signal(signal.SIGINT)
                client.communicate()
                raise
        return client.returncode, "".join(lines)

    def _build(self, *options: str) -> _Outcome:
        log = self._workspace.folder / "execution-log.json"
        log.unlink(missing_ok=True)
        logging = [f"--execution_log_json_file={log}", "--noexecution_log_sort"]
        progress = "--show_progress_rate_limit=0.1" if self._progress.is_live else "--noshow_progress"
        remote = [option for remote in self._remotes for option in remote.bazel_options(self._workspace.folder)]
        exit_code, output = self._run("build", *self._options, *remote, *logging, progress, *options, "//:all")
        spawns = read_spawns(log)
        self.spawns += spawns
        if self._remotes and (exit_code in _REMOTE_FAILED or "WARNING: Remote Cache" in output):
            servers = " or ".join(map(str, self._remotes))
            self.warnings.append(f"{servers} failed or refused a request, so that work was done here")
            if exit_code in _REMOTE_FAILED:
                self._remotes = []
                return self._build(*options)
        return _Outcome(exit_code, output, spawns)

    def _build_around_failures(self, *options: str) -> None:
        """An action that fails is not cached. The context is then built without that probe, and says so."""
        failed: dict[str, str] = {}
        for attempt in range(1, _MOST_ATTEMPTS + 1):
            flag = ",".join(f"{name}:{reason}" for name, reason in sorted(failed.items()))
            outcome = self._build(*options, *([f"--@rules_codegenie//rules:failed_probes={flag}"] if failed else []))
            if outcome.exit_code == 0:
                return
            if self._relist() or (outcome.lost_a_process and attempt == 1):
                continue
            new = {
                spawn.name: spawn.failure for spawn in outcome.spawns if spawn.failure and spawn.is_probe_or_extractor
            }
            if not new:
                break
            failed |= new
            self.warnings += re.findall(r"(?m)^error: (the executor has no \S+)", outcome.output)
            self.warnings += re.findall(r"(?m)^error: (\w+: .*)\nhint: to get the rest", outcome.output)
            # An action that dies while it starts cannot report itself, so Python's last word is all there is.
            self.warnings += [
                f"a probe could not start: {error}" for error in sorted(set(_IMPORT_ERROR.findall(outcome.output)))
            ]
        raise self._failure(outcome)

    def _failure(self, outcome: _Outcome) -> CommandError:
        from codegenie.sdk.redaction import redact

        if found := re.search(r"WARNING: Download from (\S+) failed: (?:class \S+ )?(.*)", outcome.output):
            message = redact(f"{found[1]} could not be fetched: {found[2]}")
            return CommandError(Exit.NO_CONTEXT, message, "check the URL and its hash")
        lines = [line for line in outcome.output.splitlines() if not line.startswith("INFO: ")]
        shown = "\n".join(f"  {redact(line[:500])}" for line in lines[-25:])
        message = f"Bazel {how_it_ended(outcome.exit_code)}, so no context was made" + (f":\n{shown}" if shown else "")
        return CommandError(
            Exit.NO_CONTEXT, message, "`codegenie doctor` checks this machine, and `codegenie clean` starts afresh"
        )

    def _require_cached_probes(self) -> None:
        # Bazel has no such mode for local actions. It looks in its caches before it sets up a sandbox,
        # so with a sandbox that cannot be set up, each hit succeeds and nothing else runs.
        missing = self._workspace.folder / "cached-only"
        outcome = self._build(
            "--output_groups=probes", f"--sandbox_writable_path={missing}", "--spawn_strategy=sandboxed"
        )
        if outcome.exit_code and str(missing) not in outcome.output:
            raise self._failure(outcome)
        if outcome.exit_code:
            raise CommandError(
                Exit.NO_CONTEXT, "the cache lacks results for these files", "gather without `--mode cached-only`"
            )

    def _rerun_everything(self) -> None:
        # Bazel cannot be told to write to its disk cache but not read it, so it gets an empty one, merged afterwards.
        fresh = self._workspace.folder / "refreshed"
        shutil.rmtree(fresh, ignore_errors=True)
        self._run(
            "clean", *[option for option in self._options if option.startswith(("--override_module", "--lockfile"))]
        )
        self._build_around_failures(f"--disk_cache={fresh}", "--noremote_accept_cached")
        for entry in fresh.glob("*/*/*"):
            target = disk_cache_folder() / entry.relative_to(fresh)
            target.parent.mkdir(parents=True, exist_ok=True)
            entry.replace(target)
        shutil.rmtree(fresh, ignore_errors=True)

    def build(self, mode: Mode) -> None:
        if mode == "force-refresh":
            self._rerun_everything()
            return
        if mode == "cached-only":
            self._require_cached_probes()
        self._build_around_failures()
