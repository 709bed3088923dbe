"""Compose files. Each service is a workload."""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from codegenie import sdk
from codegenie.delivery.ci.image_commands import path_arguments
from codegenie.delivery.environments import environment_of
from codegenie.delivery.workloads.compose_model import Project, merged
from codegenie.delivery.workloads.findings import (
    Finding,
    Findings,
    container,
    docker_health_check,
    execution,
    literal_variable,
    place_of,
    settings_of,
    started_by,
)
from codegenie.sdk.located import line_of, origin
from codegenie.sdk.paths import folder_of, join
from codegenie.sdk.sequences import distinct
from codegenie.syntax.dotenv import parse_dotenv
from codegenie_schemas.slices.deployment import Execution, HealthCheck, ImageBuild, Place, Variable, Volume, Workload

_BASE_NAMES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_NAMED = "**/{compose,compose[._-]*,docker-compose*,*[._-]compose}.{yaml,yml}"
_TOP_LEVEL = re.compile(r"version|name|include|services|networks|volumes|configs|secrets|models|x-.*")
_SECURITY = ("user", "privileged", "read_only", "cap_add", "cap_drop", "security_opt", "pid", "network_mode")
_LIMITS = {"mem_limit": "limits.memory", "cpus": "limits.cpus", "mem_reservation": "reservations.memory"}
_ADDRESS_NAME = re.compile(r"(?i)(?:host|hostname|url|uri|addr|address|endpoint|server)s?$")
_MOST_IN_RANGE = 100


def _ports(service: sdk.Node) -> Iterator[int]:
    for entry in service["ports"].elements() + service["expose"].elements():
        written = entry["target"].text or entry.text or ""
        if found := re.search(r"(?:^|:)(\d{1,5})(?:-(\d{1,5}))?(?:/\w+)?$", written):
            yield from range(int(found[1]), int(found[2] or found[1]) + 1)[:_MOST_IN_RANGE]


def _relative_to_its_file(node: sdk.Node, fallback: str) -> str | None:
    where, text = origin(node.value), node.text or "."
    return (
        None
        if re.search(r"\$\{|://|^git@|^~", text)
        else join(fallback if where is None else folder_of(where.path), text)
    )


def _env_files(service: sdk.Node, folder: str) -> list[str]:
    return list(
        filter(
            None, (_relative_to_its_file(entry["path"] or entry, folder) for entry in service["env_file"].one_or_many())
        )
    )


def _variables(probe: sdk.Probe, service: sdk.Node, env_files: list[str]) -> Iterator[Variable]:
    for file in (probe.by_path[path] for path in env_files if path in probe.by_path):
        with probe.reading(file):
            for name, value in parse_dotenv(file.text(), file.path).items():
                # Such files are where secrets are kept, under any name.
                shown = str(value) if _ADDRESS_NAME.search(name) else None
                yield Variable(name=name, value=shown, origin="file", reference=file.path, set_at=place_of(value))
    for name, node in service["environment"].items():
        yield literal_variable(name, node) if node else Variable(name=str(name), origin="caller", set_at=place_of(name))


def _mount(entry: sdk.Node) -> tuple[str | None, str]:
    if entry.is_mapping:
        return entry["source"].text, entry["target"].text or ""
    parts = re.findall(r"(?:^[A-Za-z]:[\\/]|\$\{[^}]*\}|[^:])+", entry.text or "") or [""]
    return (parts[0], parts[1]) if len(parts) > 1 else (None, parts[0])


def _health_checks(check: sdk.Node) -> list[HealthCheck]:
    words = check["test"].texts()
    if not words or words[0] == "NONE" or check["disable"].boolean:
        return []
    return [HealthCheck(kind="health", action="exec", target=" ".join(words[words[0] in ("CMD", "CMD-SHELL") :]))]


def _words(command: sdk.Node) -> list[str]:
    """A string is split as a shell would split it, but no shell runs it."""
    with suppress(ValueError):
        return shlex.split(command.text) if command.text else command.texts()
    return command.texts()


def _executions(service: sdk.Node) -> Iterator[Execution]:
    entrypoint, command, check = service["entrypoint"], service["command"], service["healthcheck"]
    yield from started_by(_words(entrypoint), _words(command), entrypoint or command)
    yield from [] if check["disable"].boolean else docker_health_check(check["test"])
    for hook in service["post_start"].elements() + service["pre_stop"].elements():
        yield from execution("hook", _words(hook["command"]), hook["command"])


def _named_contexts(build: sdk.Node, folder: str) -> dict[str, str]:
    located = ((name, _relative_to_its_file(node, folder)) for name, node in build["additional_contexts"].items())
    return {str(name): path for name, path in located if path and ":" not in path}


def _read_service(
    probe: sdk.Probe, file: sdk.SourceFile, name: str, service: sdk.Node, inputs: list[str]
) -> Iterator[Finding]:
    build, context, dockerfile = service["build"], None, None
    if build:
        context = _relative_to_its_file(build["context"], file.folder)
        if context and "dockerfile_inline" not in build:
            dockerfile = join(context, build["dockerfile"].text or "Dockerfile")
        yield ImageBuild(
            path=file.path,
            line=line_of(name),
            source="compose",
            name=str(name),
            images=distinct(service["image"].texts() + build["tags"].texts()),
            dockerfile=dockerfile,
            context=context,
            target=build["target"].text,
            contexts=_named_contexts(build, file.folder),
            arguments=path_arguments({str(name): value for name, value in build["args"].text_items().items()}),
        )
    mounts, env_files = [_mount(entry) for entry in service["volumes"].elements()], _env_files(service, file.folder)
    only = container(
        str(name),
        service["image"],
        _variables(probe, service, env_files),
        _ports(service),
        dockerfile=dockerfile,
        context=context,
        command=service["entrypoint"].texts() + service["command"].texts(),
        env_from=[f"file:{path}" for path in env_files],
        health_checks=_health_checks(service["healthcheck"]),
        executions=list(_executions(service)),
        resources={key: text for own, key in _LIMITS.items() if (text := service[own].text)}
        | settings_of(service["deploy"]["resources"]),
        security={key: ",".join(service[key].texts()) for key in _SECURITY if service[key].texts()},
        mounts=[target for _, target in mounts],
    )
    aliases = [alias for _, network in service["networks"].items() for alias in network["aliases"].texts()]
    yield Workload(
        path=file.path,
        source="compose",
        kind="service",
        name=str(name),
        defined_at=Place(path=file.path, line=line_of(name)),
        inputs=inputs,
        environment=environment_of(file.path),
        replicas=service["deploy"]["replicas"].integer,
        aliases=distinct(service["container_name"].texts() + service["hostname"].texts() + aliases),
        depends_on=distinct(
            [*map(str, service["depends_on"].keys()), *(link.partition(":")[0] for link in service["links"].texts())]
        ),
        containers=[only],
        volumes=[
            Volume(name=source, kind="bind" if source[0] in "./~$" else "volume") for source, _ in mounts if source
        ],
    )


def _looks_like_compose(file: sdk.SourceFile) -> bool:
    with suppress(sdk.InputError):
        document = file.yaml()
        has_service = any(service["image"].text or "build" in service for _, service in document["services"].items())
        return has_service and all(map(_TOP_LEVEL.fullmatch, document.keys()))
    return False


def _laid_over_base(
    probe: sdk.Probe, project: Project, file: sdk.SourceFile
) -> tuple[dict[str, dict[str, object]], list[str]]:
    """An override file, or one that cannot stand alone, is read as `-f BASE -f FILE` would."""
    services = project.services(file)
    base = next(filter(None, (probe.by_path.get(join(file.folder, name) or "") for name in _BASE_NAMES)), None)
    stands_alone = "override" not in file.name and all(
        "image" in service or "build" in service for service in services.values()
    )
    if base is None or base is file or stands_alone:
        return services, []
    below = project.services(base)
    return {name: merged(below.get(name, {}), service) for name, service in services.items()}, [base.path]


def _includes(probe: sdk.Probe, file: sdk.SourceFile) -> Iterator[tuple[sdk.SourceFile, list[str]]]:
    """Each file that it includes, with the files that this one takes its variables from."""
    with suppress(sdk.InputError):  # It is told of when the file's services are read.
        for entry in file.yaml()["include"].elements():
            for written in entry.texts() or entry["path"].texts():
                if included := probe.by_path.get(join(file.folder, written) or ""):
                    folder = (
                        join(file.folder, entry["project_directory"].text)
                        if entry["project_directory"].text
                        else included.folder
                    )
                    named = [join(file.folder, name) for name in entry["env_file"].texts()]
                    yield included, list(filter(None, named or [join(folder or "", ".env")]))


def read_all(probe: sdk.Probe, findings: Findings) -> None:
    named = [file for file in probe.matching(_NAMED) if file.path not in findings.claimed]
    others = [
        file for file in findings.unclaimed_yaml(r"^services:") if file not in named and _looks_like_compose(file)
    ]
    files = named + others
    # Later files win, and so does the including project.
    env_files = {file.path: [join(file.folder, ".env") or ""] for file in files}
    includers: dict[str, list[str]] = {}
    for file in sorted(files, key=lambda file: file.path.count("/")):
        for included, own in _includes(probe, file):
            files += [] if included in files else [included]
            env_files[included.path] = distinct([*own, *env_files[file.path]])
            includers.setdefault(included.path, []).append(file.path)
    project_with = cache(lambda paths: Project(probe, paths))
    for file in files:
        with probe.reading(file):
            project = project_with(tuple(env_files[file.path]))
            findings.withholding.note(sdk.Node(project.values))
            services, bases = _laid_over_base(probe, project, file)
            findings.claimed.update([file.path] if services else [])
            for name, service in services.items():
                inputs = [*bases, *includers.get(file.path, ()), *project.env_files]
                inputs += project.files_of(name, sdk.Node(service), [file.path, *bases])
                findings.add(_read_service(probe, file, name, sdk.Node(service), distinct(inputs)))
            findings.add(project.required)
