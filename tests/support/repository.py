"""Makes small repositories."""

import os
import random
import string
import subprocess
from typing import NamedTuple


class Link(NamedTuple):
    target: str


def write_files(root, files):
    """A value is text, bytes, or a `Link`."""
    root.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Link):
            path.symlink_to(content.target)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def git(root, *arguments):
    date = "2026-01-01T00:00:00Z"
    environment = {**os.environ, "GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "GIT_CONFIG_GLOBAL": os.devnull}
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always"]
    done = subprocess.run(
        ["git", *identity, *map(str, arguments)], cwd=root, env=environment, capture_output=True, text=True, check=True
    )
    return done.stdout.strip()


def commit(root, files=None):
    """Commits everything, making the repository first if need be, and returns the commit."""
    write_files(root, files or {})
    if not (root / ".git").exists():
        git(root, "init", "--quiet", "--initial-branch=main")
    git(root, "add", "--all")
    git(root, "commit", "--quiet", "--allow-empty", "--message=change")
    return git(root, "rev-parse", "HEAD")


def fake_secret(prefix="", length=36, alphabet=string.ascii_letters + string.digits, seed=0):
    """Made as the test runs, so that no file of this project holds something that looks like a key."""
    generator = random.Random(f"{prefix}{length}{seed}")
    return prefix + "".join(generator.sample(alphabet * (1 + (length - 1) // len(alphabet)), length))


def as_people_save_it(text):
    """The same file from other editors and systems, by the name of the variant."""
    crlf = text.replace("\n", "\r\n")
    return {
        "bom": text.encode("utf-8-sig"),
        "crlf": crlf.encode(),
        "utf-16": crlf.encode("utf-16"),
        "utf-16-be": f"\ufeff{text}".encode("utf-16-be"),
        "no-final-newline": text.rstrip("\n").encode(),
    }
