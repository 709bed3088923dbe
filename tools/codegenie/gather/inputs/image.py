"""Gives a gather a container image, and what was or is to be learned by running it."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path

from codegenie.gather.errors import CommandError, Exit
from codegenie.gather.image_builder import BUILDERS, build_image
from codegenie.gather.request import Request
from codegenie.gather.workspace import Workspace


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("container image")
    image, trace = group.add_mutually_exclusive_group(), group.add_mutually_exclusive_group()
    image.add_argument("--image", type=Path, metavar="PATH", help="an OCI layout, or an OCI or Docker archive")
    image.add_argument("--build-image", action="store_true", help="build it, which runs the Dockerfile's commands")
    group.add_argument("--dockerfile", type=Path, metavar="FILE", help="what to build (default: the root's)")
    group.add_argument("--build-context", type=Path, metavar="DIR", help="(default: the Dockerfile's folder)")
    group.add_argument("--builder", choices=BUILDERS, help="(default: the first of these on PATH)")
    group.add_argument("--sbom", type=Path, metavar="FILE", help="an SBOM made elsewhere, in syft's JSON")
    trace.add_argument("--trace", action="store_true", help="run the image in a sandbox, and report what it uses")
    trace.add_argument("--prebuilt-trace", type=Path, metavar="FILE", help="another gather's raw/runtime-trace.json")


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check(options: Namespace) -> None:
    needs = {
        "--profile full": (options.profile == "full", ("sbom", "trace", "prebuilt_trace")),
        "--image or --build-image": (options.image or options.build_image, ("trace",)),
        "--build-image": (options.build_image, ("dockerfile", "build_context", "builder")),
    }
    for needed, (is_given, names) in needs.items():
        for name in names:
            if getattr(options, name) and not is_given:
                raise CommandError(Exit.BAD_ARGUMENTS, f"{_flag(name)} needs {needed}")
    for name in ("sbom", "prebuilt_trace", "dockerfile"):
        if (path := getattr(options, name)) and not path.is_file():
            raise CommandError(Exit.BAD_ARGUMENTS, f"{_flag(name)}: {path} is not a file")
    if (image := options.image) and not any(
        path.is_file() for path in (image, image / "index.json", image / "manifest.json")
    ):
        hint = "save an image as an archive first, as with `docker save NAME -o image.tar`"
        raise CommandError(Exit.BAD_ARGUMENTS, f"--image: {image} is neither a file nor an OCI layout", hint)


def _dockerfile(root: Path, chosen: Path | None) -> Path:
    if found := chosen or next(
        (root / name for name in ("Dockerfile", "Containerfile") if (root / name).is_file()), None
    ):
        return found.absolute()
    raise CommandError(Exit.BAD_ARGUMENTS, f"{root} has no Dockerfile", "name one with --dockerfile")


def _without_links(layout: Path, copy: Path) -> Path:
    """The layouts that Bazel builds link to their blobs, and a listing follows no link that leaves its folder."""
    if not any(path.is_symlink() for path in layout.rglob("*")):
        return layout
    shutil.rmtree(copy, ignore_errors=True)
    for path in layout.rglob("*"):
        if path.is_file():
            (target := copy / path.relative_to(layout)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
    return copy


def _image(root: Path, options: Namespace) -> Path:
    workspace = Workspace.of(root)
    with workspace.locked():
        workspace.stand_for(root)
        (folder := workspace.folder / "image").mkdir(exist_ok=True)
        if options.image:
            return _without_links(options.image.resolve(), folder / "layout")
        dockerfile = _dockerfile(root, options.dockerfile)
        return build_image(options.builder, dockerfile, (options.build_context or dockerfile.parent).resolve(), folder)


def extend(request: Request, options: Namespace) -> None:
    _check(options)
    if options.image or options.build_image:
        request.folders.append(("image", _image(request.root, options)))
    given = {"sbom": options.sbom, "trace": options.prebuilt_trace}
    request.folders += [(group, path.resolve()) for group, path in given.items() if path]
    if options.trace:
        request.attributes["trace"] = True
