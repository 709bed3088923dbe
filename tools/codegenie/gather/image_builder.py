"""Builds a Dockerfile with the user's own builder, outside Bazel, since a build pulls images and runs commands."""

import subprocess
from pathlib import Path

from codegenie.bazel.locations import path_digest
from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.terminal import say

BUILDERS = ("buildah", "podman", "docker")

# Docker's format keeps HEALTHCHECK, and with a fixed time the same files give the same image.
_REPEATABLE = ("--format", "docker", "--layers", "--timestamp", "0")
_SHOWN_LINES = 15


def _find(chosen: str | None) -> tuple[str, str]:
    from codegenie.toolbox.discovery import find

    for name in [chosen] if chosen else BUILDERS:
        if found := find(name):
            return name, found.location
    wanted = chosen or "buildah, podman or docker"
    raise CommandError(Exit.NO_CONTEXT, f"--build-image needs {wanted} on PATH", "or give an image with --image")


def _run(name: str, command: list[str], folder: Path) -> str:
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False
    )
    if done.returncode:
        from codegenie.sdk.redaction import redact

        lines = redact(done.stdout.decode(errors="replace")).splitlines()[-_SHOWN_LINES:]
        shown = "".join(f"\n  {line[:500]}" for line in lines)
        raise CommandError(Exit.NO_CONTEXT, f"`{name} {command[1]}` exited with {done.returncode}:{shown}")
    return done.stdout.decode(errors="replace")


def _build_with_docker(docker: str, source: list[str], folder: Path) -> str:
    """Returns the image's id. buildx keeps an image in its builder unless told to load it, and may write a manifest's
    digest to `--iidfile`, so the engine is asked by a tag. The builder before buildx knows no `--load`.
    """
    tag = f"codegenie:{path_digest(folder)}"
    has_buildx = subprocess.run([docker, "buildx", "version"], capture_output=True, check=False).returncode == 0
    build = ["buildx", "build", "--load"] if has_buildx else ["build"]
    _run("docker", [docker, *build, "--tag", tag, *source], folder)
    return _run("docker", [docker, "image", "inspect", "--format", "{{.Id}}", tag], folder).split()[-1]


def build_image(chosen: str | None, dockerfile: Path, context: Path, folder: Path) -> Path:
    """Returns a Docker archive in `folder`, which is left untouched if the image is the one that it holds."""
    name, builder = _find(chosen)
    say(f"Building {dockerfile} with {name}")
    built, saved, archive, new = (folder / file_name for file_name in ("built.id", "saved.id", "image.tar", "new.tar"))
    source = ["--file", str(dockerfile), str(context)]
    if name == "docker":
        built.write_text(_build_with_docker(builder, source, folder))
    else:
        _run(name, [builder, "build", *_REPEATABLE, "--iidfile", str(built), *source], folder)
    image = built.read_text().strip()
    if not (archive.exists() and saved.exists() and saved.read_text().strip() == image):
        for stale in (saved, new):
            stale.unlink(missing_ok=True)
        save = (
            ["push", image.removeprefix("sha256:"), "docker-archive:new.tar"]
            if name == "buildah"
            else ["save", "--output", str(new), image]
        )
        _run(name, [builder, *save], folder)
        new.replace(archive)
        built.replace(saved)
    return archive
