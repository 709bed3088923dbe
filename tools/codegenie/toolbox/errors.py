"""How an installation fails."""

import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # grype writes these even to a pipe.


class InstallError(Exception):
    def __init__(self, message: str, hint: str) -> None:
        super().__init__(f"error: {message}\nhint: {hint}")
        self.message, self.hint = message, hint


def run_installer(command: Sequence[str | Path], cwd: Path, hint: str, env: Mapping[str, str] | None = None) -> None:
    done = subprocess.run(
        command, cwd=cwd, env=env, stdin=subprocess.DEVNULL, capture_output=True, errors="replace", check=False
    )
    if done.returncode:
        said = _COLOUR.sub("", done.stderr.strip() or done.stdout.strip())[-600:]
        raise InstallError(f"{Path(command[0]).name} exited with {done.returncode}: {said}", hint)
