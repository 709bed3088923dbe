"""Reads the command lines that build container images."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping

from codegenie.delivery.ci.shell import locate
from codegenie.sdk.paths import ROOT
from codegenie_schemas.slices.ci import BuiltImage

_SWITCHES = {
    *("--push", "--load", "--no-cache", "--pull", "--quiet", "-q", "--rm", "--force-rm", "--squash", "--compress"),
    *("--check", "--debug", "-D", "--layers", "--pull-always", "--pull-never", "--tls-verify", "--no-push", "--cache"),
    *("--cleanup", "--reproducible", "--insecure", "--skip-tls-verify", "--single-snapshot", "--build", "-d"),
    *("--detach", "--wait", "--parallel", "--bare", "-B", "--publish", "--print", "--no-logs"),
}
_CHOOSES_FILES = re.compile(
    r"(?i)(?:^|_)(?:service|svc|app|module|project|package|component|cmd|binary|target|dir|path|folder|file|src|source)(?:_?name)?$"
)
_PATH = re.compile(r"[\w./*-]+")
_COMPOSE_FILES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")


class _Arguments:
    def __init__(self, words: list[str]) -> None:
        self.positional: list[str] = []
        self._flags: dict[str, list[str]] = defaultdict(list)
        remaining = iter(words)
        for word in remaining:
            name, equals, value = word.partition("=")
            if word.lstrip("012&").startswith((">", "<")):
                break
            if word.startswith("-") and word != "-":
                self._flags[name].append(value if equals or name in _SWITCHES else next(remaining, ""))
            else:
                self.positional.append(word)

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self._flags[name]]

    def last(self, *names: str) -> str | None:
        return next(reversed(self.all(*names)), None)


def built_image(
    tool: str, folder: str | None, context: str, dockerfile: str | None, tags: list[str], target: str | None = None
) -> BuiltImage:
    """As for `docker build`: both paths start from `folder`, and the default Dockerfile is in the context."""
    located = None if context == "-" else locate(folder, context)
    path = locate(folder, dockerfile) if dockerfile else locate(located, "Dockerfile")
    return BuiltImage(
        tool=tool, dockerfile=None if dockerfile == "-" else path, context=located, tags=tags, target=target
    )


def with_options(build: BuiltImage, words: list[str], folder: str | None) -> BuiltImage:
    """With the named contexts among the words, and the arguments that could be paths."""

    def pairs(flag: str) -> dict[str, str]:
        return dict(value.partition("=")[::2] for value in _Arguments(words).all(flag))

    contexts = {name: path for name, value in pairs("--build-context").items() if (path := locate(folder, value))}
    return build.model_copy(update={"contexts": contexts, "arguments": path_arguments(pairs("--build-arg"))})


def path_arguments(arguments: Mapping[str, str]) -> dict[str, str]:
    """Only those that may choose what is copied. Any other could be a secret, and is of no use here."""
    return {name: value for name, value in arguments.items() if _CHOOSES_FILES.search(name) and _PATH.fullmatch(value)}


def _docker(tool: str, words: list[str], folder: str | None) -> BuiltImage:
    arguments = _Arguments(words)
    tags = arguments.all("-t", "--tag", "--image")
    context = arguments.positional[-1] if arguments.positional else "."
    build = built_image(tool, folder, context, arguments.last("-f", "--file"), tags, arguments.last("--target"))
    return with_options(build, words, folder)


def _kaniko(arguments: _Arguments, folder: str | None) -> BuiltImage:
    context = locate(folder, (arguments.last("-c", "--context") or ".").removeprefix("dir://"))
    written = arguments.last("-f", "--dockerfile") or "Dockerfile"
    from_folder = locate(folder, written)
    dockerfile = from_folder if (from_folder or "").startswith(f"{context}/") else locate(context, written)
    tags = arguments.all("-d", "--destination")
    return BuiltImage(
        tool="kaniko", dockerfile=dockerfile, context=context, tags=tags, target=arguments.last("--target")
    )


def _buildctl(arguments: _Arguments, folder: str | None) -> BuiltImage:
    def settings(flag: str) -> dict[str, str]:
        return dict(part.partition("=")[::2] for value in arguments.all(flag) for part in value.split(","))

    local, name = settings("--local"), settings("--output").get("name")
    dockerfile = f"{local.get('dockerfile', '.')}/{settings('--opt').get('filename', 'Dockerfile')}"
    return built_image("buildctl", folder, local.get("context", "."), dockerfile, [name] if name else [])


def _configured(
    tool: str, named: list[str], defaults: tuple[str, ...], folder: str | None, files: Container[str]
) -> Iterator[BuiltImage]:
    present = [name for name in defaults if (locate(folder, name) or "") in files]
    for name in named or present[:1] or defaults[:1]:
        yield BuiltImage(tool=tool, dockerfile=None, context=None, config=locate(folder, name))


def images_built_by(words: list[str], folder: str | None, files: Container[str]) -> Iterator[BuiltImage]:
    """`words` are a program's name and its arguments. `files` are the repository's YAML files."""
    match words:
        case ["docker", "buildx" | "image" | "builder", "build", *rest]:
            yield _docker("docker", rest, folder)
        case ["docker" | "podman" | "buildah" | "nerdctl" | "depot" as tool, "build" | "bud", *rest]:
            yield _docker(tool, rest, folder)
        case ["az", "acr", "build", *rest] | ["gcloud", "builds", "submit", *rest]:
            if _Arguments(rest).all("-t", "--tag", "--image"):
                yield _docker(words[0], rest, folder)
        case ["executor" | "kaniko", *rest] if _Arguments(rest).all("-d", "--destination", "--context", "--dockerfile"):
            yield _kaniko(_Arguments(rest), folder)
        case ["buildctl" | "buildctl-daemonless.sh", *rest] if "build" in rest:
            yield _buildctl(_Arguments(rest), folder)
        case ["docker", "compose", *rest] | ["docker-compose", *rest] if "build" in rest or "--build" in rest:
            yield from _configured("compose", _Arguments(rest).all("-f", "--file"), _COMPOSE_FILES, folder, files)
        case ["docker", "buildx", "bake", *rest] | ["docker", "bake", *rest]:
            yield from _configured("bake", _Arguments(rest).all("-f", "--file"), ("docker-bake.hcl",), folder, files)
        case ["skaffold", "build" | "run", *rest]:
            named = _Arguments(rest).all("-f", "--filename")
            yield from _configured("skaffold", named, ("skaffold.yaml", "skaffold.yml"), folder, files)
        case ["pack", "build", *rest]:
            arguments = _Arguments(rest)
            context = locate(folder, arguments.last("-p", "--path") or ROOT)
            yield BuiltImage(tool="buildpacks", dockerfile=None, context=context, tags=arguments.positional[:1])
        case ["ko", "build" | "publish" | "apply" | "resolve", *_]:
            yield BuiltImage(tool="ko", dockerfile=None, context=folder)
        case ["mvn" | "mvnw" | "gradle" | "gradlew", *rest]:
            if {"jib", "jib:build", "jib:dockerBuild", "jibDockerBuild"}.intersection(rest):
                yield BuiltImage(tool="jib", dockerfile=None, context=folder)
            elif {"spring-boot:build-image", "bootBuildImage"}.intersection(rest):
                yield BuiltImage(tool="buildpacks", dockerfile=None, context=folder)
