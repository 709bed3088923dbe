"""The Bazel workspace that stands for one gathered folder. That folder's own Bazel files are never loaded."""

import os
import signal
import sys
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from codegenie.bazel.install import Bazel
from codegenie.bazel.locations import cache_folder, path_digest, ruleset_folder
from codegenie.bazel.locking import locked
from codegenie.bazel.ownership import own_entries, own_folder, remove

_MODULE = """module(name = "gather")

bazel_dep(name = "rules_codegenie")

codegenie = use_extension("@rules_codegenie//rules:extensions.bzl", "codegenie")
codegenie.listing(files = "//:listing.json", history = "//:history.json")
use_repo(codegenie, "codegenie_sources")
"""
_IDLE_SECONDS = 900
_STOP_SECONDS = 30
_DISK_CACHE_SIZE = "2G"
_LARGE_LISTING_BYTES = 600_000  # Some 7,000 files.


class Workspace:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.module = folder / "module"
        self.output_base = folder / "output"

    @classmethod
    def of(cls, root: Path) -> "Workspace":
        return cls(own_folder("workspaces") / path_digest(root))

    @classmethod
    def all(cls) -> list["Workspace"]:
        return [cls(folder) for folder in own_entries("workspaces", "[0-9a-f]{16}")]

    @property
    def bazel_bin(self) -> Path:
        return self.module / "bazel-bin"

    def locked(self) -> AbstractContextManager[None]:
        return locked(self.folder.name, "another gather of this folder")

    def stand_for(self, root: Path) -> None:
        """Notes whose it is, so that it can go once that folder has."""
        self.folder.mkdir(exist_ok=True)
        (self.folder / "root").write_bytes(os.fsencode(root))

    def delete(self) -> None:
        """The caller holds the lock."""
        self.stop_server()
        remove(self.folder)

    @classmethod
    def delete_orphans(cls) -> None:
        for workspace in cls.all():
            with suppress(OSError):  # It is in use, or another gather was quicker.
                if not os.path.isdir((workspace.folder / "root").read_bytes()):
                    with locked(workspace.folder.name, waiting_for=None):
                        workspace.delete()

    def write(self, files: dict[str, bytes], module_additions: str = "") -> bool:
        """Touches only what changed, as Bazel redoes whatever follows from a touched file. Says if anything did."""
        self.module.mkdir(parents=True, exist_ok=True)
        changed = False
        for name, content in {"MODULE.bazel": (_MODULE + module_additions).encode(), **files}.items():
            file = self.module / name
            if not file.exists() or file.read_bytes() != content:
                file.write_bytes(content)
                changed = True
        return changed

    def _jvm_options(self, bazel: Bazel) -> list[str]:
        options = ["-XX:+UseSerialGC", "-Xss2m"]
        # So Java starts sooner and stays smaller, but hashes ten times more slowly and collects more often.
        if (self.module / "listing.json").stat().st_size < _LARGE_LISTING_BYTES:
            options += ["-XX:TieredStopAtLevel=1", "-Xms48m", "-Xmn16m", "-XX:MetaspaceSize=128m"]
        if bazel.can_archive_classes:
            options += ["-XX:+AutoCreateSharedArchive", f"-XX:SharedArchiveFile={cache_folder() / 'bazel/classes.jsa'}"]
        return options

    def command(self, bazel: Bazel, *arguments: str) -> list[str]:
        return bazel.command(
            "--ignore_all_rc_files",
            f"--output_user_root={cache_folder() / 'bazel'}",
            f"--output_base={self.output_base}",
            f"--max_idle_secs={_IDLE_SECONDS}",
            *(f"--host_jvm_args={option}" for option in self._jvm_options(bazel)),
            *arguments,
        )

    def _is_server(self, pid: int) -> bool:
        try:
            os.kill(pid, 0)
            return sys.platform != "linux" or os.fsencode(self.output_base) in Path(f"/proc/{pid}/cmdline").read_bytes()
        except OSError:
            return False

    def server_pid(self) -> int | None:
        """The running server's process id. The file that holds it outlives a killed server, so this checks."""
        try:
            pid = int((self.output_base / "server/server.pid.txt").read_text())
        except (OSError, ValueError):
            return None
        return pid if self._is_server(pid) else None

    def stop_server(self) -> bool:
        """Says whether one was running. A signal does what `bazel shutdown` does, and needs no Bazel."""
        if (pid := self.server_pid()) is None:
            return False
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGTERM)
            deadline = time.monotonic() + _STOP_SECONDS
            while self._is_server(pid):
                if time.monotonic() > deadline:
                    os.kill(pid, signal.SIGKILL)
                time.sleep(0.02)
        return True


def disk_cache_folder() -> Path:
    return own_folder("disk")


def module_options() -> list[str]:
    """What every Bazel command of a gather is given."""
    ruleset = ruleset_folder()
    offline = sorted(module.parent for module in ruleset.glob("tools/offline/*/MODULE.bazel"))
    return [
        "--lockfile_mode=off",
        f"--override_module=rules_codegenie={ruleset}",
        *(f"--override_module={module.name}={module}" for module in offline),
        f"--repo_env=CODEGENIE_PYTHON={sys.executable}",
        f"--repository_cache={own_folder('repositories')}",
    ]


def build_options() -> list[str]:
    return [
        *module_options(),
        f"--disk_cache={disk_cache_folder()}",
        f"--experimental_disk_cache_gc_max_size={_DISK_CACHE_SIZE}",
        "--guard_against_concurrent_changes",
        "--keep_going",
        "--worker_max_instances=Codegenie=HOST_CPUS",
        "--noexperimental_check_external_repository_files",  # Only Bazel writes the shards' links. It still checks their targets.
        "--nobuild_runfile_links",
        "--sandbox_add_mount_pair=/tmp",  # The sandbox has a /tmp of its own, which would hide a repository there.
        "--color=no",
        "--curses=no",
        "--show_result=0",
    ]
