"""The images that Maven's plugins build of a module."""

import posixpath
from collections.abc import Callable, Iterator
from itertools import pairwise

from codegenie import sdk
from codegenie.sdk.paths import ROOT, join
from codegenie_schemas.slices.manifests import ModuleImage

Expand = Callable[[str | None], str | None]

# Where each plugin is told the image's name, and the property that stands in for that.
_NAMED_AT = {
    "jib-maven-plugin": ("to/image", "${jib.to.image}"),
    "spring-boot-maven-plugin": ("image/name", "${spring-boot.build-image.imageName}"),
    "dockerfile-maven-plugin": ("repository", "${dockerfile.repository}"),
    "docker-maven-plugin": ("images/image/name", "${docker.name}"),
}


def _located(folder: str, path: str) -> str:
    """`${basedir}` is expanded as if the repository were at `/`."""
    return join(ROOT, posixpath.join("/", folder, path).lstrip("/")) or ROOT


def _by_command(settings: sdk.Element, folder: str, expand: Expand) -> Iterator[ModuleImage]:
    words = [expand(argument.text) or "${…}" for argument in settings.find_all("arguments/argument")]
    words = words or (expand(settings.text_of("commandlineArgs")) or "").split()
    if expand(settings.text_of("executable")) in ("docker", "podman") and "build" in words[:2]:
        start = _located(folder, expand(settings.text_of("workingDirectory")) or ".")
        context = _located(start, words[-1])
        file = next((_located(start, value) for flag, value in pairwise(words) if flag in ("-f", "--file")), None)
        names = [value for flag, value in pairwise(words) if flag in ("-t", "--tag")]
        yield ModuleImage(names=names, dockerfile=file or join(context, "Dockerfile"), context=context)


def plugin_images(plugin: str, entries: list[sdk.Element], folder: str, expand: Expand) -> Iterator[ModuleImage]:
    """`entries` are all that the module and its parents say of the plugin, nearest first."""
    every = [
        found
        for entry in entries
        for at in ("", "executions/execution/")
        for found in entry.find_all(f"{at}configuration")
    ]

    def setting(*paths: str) -> str | None:
        return next(filter(None, (expand(settings.text_of(path)) for settings in every for path in paths)), None)

    if plugin == "exec-maven-plugin":
        yield from (image for settings in every for image in _by_command(settings, folder, expand))
    elif plugin in _NAMED_AT and (name := setting(_NAMED_AT[plugin][0], "imageName") or expand(_NAMED_AT[plugin][1])):
        build = "images/image/build"
        written = setting("contextDirectory", "dockerDirectory", f"{build}/contextDir", f"{build}/dockerFileDir")
        file, context = setting("dockerfile", f"{build}/dockerFile"), _located(folder, written or ".")
        has_dockerfile = plugin == "dockerfile-maven-plugin" or written or file
        dockerfile = _located(context, file or "Dockerfile") if has_dockerfile else None
        yield ModuleImage(names=[name], dockerfile=dockerfile, context=context)
