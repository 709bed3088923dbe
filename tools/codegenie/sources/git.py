"""Asks git about a repository without letting the repository's config run anything."""

import os
import shutil
import subprocess
from pathlib import Path

from codegenie.sources.errors import ListingError

_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.excludesFile": os.devnull,  # One user's own ignore rules must not change the context.
    "core.untrackedCache": "false",
    "safe.directory": "*",  # That check guards against config that runs programs, which is shut off here.
}
_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # A partial clone would fetch what it lacks.
    "GIT_NO_LAZY_FETCH": "1",
    "LC_ALL": "C",
}


class Git:
    """Runs git in `folder`, which is the top of a work tree or lies within one."""

    def __init__(self, folder: Path, top: Path) -> None:
        self.folder, self.top = folder, top

    @classmethod
    def find(cls, folder: Path) -> "Git | None":
        """None for a plain folder, which includes one that the repository around it ignores."""
        top = next((above for above in (folder, *folder.parents) if _has_git_folder(above)), None)
        if top is None:
            return None
        if not shutil.which("git"):
            raise ListingError(f"{top} is a git repository, but git is not installed", "install git")
        git = cls(folder, top)
        return None if top != folder and git.ask("check-ignore", ".") is not None else git

    def _run(self, *arguments: str, stdin: bytes = b"", with_index: bool = True) -> subprocess.CompletedProcess[bytes]:
        settings = [part for key, value in _SETTINGS.items() for part in ("-c", f"{key}={value}")]
        command = [
            "git",
            "--no-pager",
            *settings,
            f"--git-dir={self.top / '.git'}",
            f"--work-tree={self.top}",
            *arguments,
        ]
        environment = {"PATH": os.environ.get("PATH", os.defpath), **_ENVIRONMENT}
        if not with_index:
            environment["GIT_INDEX_FILE"] = f"{self.top}/.git-index-that-is-never-written"
        return subprocess.run(command, cwd=self.folder, env=environment, input=stdin, capture_output=True, check=False)

    def ask(self, *arguments: str) -> str | None:
        """The output, or None if git says no."""
        done = self._run(*arguments)
        return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")

    def records(self, *arguments: str, stdin: bytes = b"", with_index: bool = True) -> list[str]:
        """The NUL-separated output of a command that must work."""
        done = self._run(*arguments, stdin=stdin, with_index=with_index)
        if done.returncode > 1:
            problem = os.fsdecode(done.stderr).strip()
            raise ListingError(
                f"git {arguments[0]} failed in {self.folder}: {problem}", "repair it until `git status` works"
            )
        return os.fsdecode(done.stdout).split("\0")[:-1]

    def state_files(self) -> list[Path]:
        """The files that change with HEAD, the index, the origin and the ignore rules from outside the folder."""
        branch = self.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD"
        names = ["HEAD", branch, "index", "packed-refs", "config", "shallow", "info/exclude", "reftable/tables.list"]
        located = self.ask("rev-parse", *(part for name in names for part in ("--git-path", name))) or ""
        above = [folder / ".gitignore" for folder in self.folder.parents if folder.is_relative_to(self.top)]
        return [*(self.folder / path for path in located.splitlines()), *above]


def _has_git_folder(folder: Path) -> bool:
    return os.path.isfile(folder / ".git") or os.path.exists(folder / ".git" / "HEAD")
