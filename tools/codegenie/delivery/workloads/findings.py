"""Where the readers of all formats put what they find, and the small helpers that they share."""

import re
from collections.abc import Iterable
from functools import cached_property
from typing import Literal, TypeVar

from codegenie import sdk
from codegenie.delivery.kubernetes_objects import text_to_search
from codegenie.delivery.workloads.withholding import Withholding
from codegenie.sdk.located import origin
from codegenie.sdk.sequences import distinct
from codegenie_schemas.slices.deployment import (
    Attachment,
    Chart,
    ConfigMap,
    Container,
    DeploymentFacts,
    Execution,
    ImageBuild,
    Link,
    Place,
    RequiredInput,
    Service,
    Stack,
    Variable,
    Workload,
)

T = TypeVar("T")
Finding = Workload | Attachment | Service | ConfigMap | Link | ImageBuild | Chart | Stack | RequiredInput

_LONGEST_VALUE = 500


class Findings:
    def __init__(self, probe: sdk.Probe) -> None:
        self._probe = probe
        self._found: list[Finding] = []
        self.withholding = Withholding()
        self.claimed: set[str] = set()
        """The files that a reader has taken as its own."""

    @cached_property
    def _yaml_texts(self) -> dict[str, str]:
        return {
            file.path: text_to_search(file)
            for file in self._probe.files
            if file.name.lower().endswith((".yaml", ".yml"))
        }

    def unclaimed_yaml(self, hint: str) -> list[sdk.SourceFile]:
        """The YAML files in which the regex occurs."""
        regex = re.compile(hint, re.MULTILINE)
        return [
            self._probe.by_path[path]
            for path, text in self._yaml_texts.items()
            if path not in self.claimed and regex.search(text)
        ]

    def add(self, found: Iterable[Finding]) -> None:
        self._found += found

    def _of(self, kind: type[T]) -> list[T]:
        return [finding for finding in self._found if isinstance(finding, kind)]

    def facts(self) -> DeploymentFacts | None:
        self._found.sort(key=lambda finding: finding.path)
        facts = DeploymentFacts(
            workloads=self._of(Workload),
            services=self._of(Service),
            config_maps=self._of(ConfigMap),
            attachments=self._of(Attachment),
            links=distinct(self._of(Link)),
            image_builds=self._of(ImageBuild),
            charts=self._of(Chart),
            stacks=self._of(Stack),
            required_inputs=distinct(self._of(RequiredInput)),
        )
        return self.withholding.applied_to(facts) if self._found else None


def place_of(value: object) -> Place | None:
    found = origin(value)
    return None if found is None else Place(path=found.path, line=found.line)


def literal_variable(name: str, value: sdk.Node) -> Variable:
    """A value of several lines is a file, which is not copied."""
    text = value.text
    is_file = text is not None and ("\n" in text.rstrip("\n") or len(text) > _LONGEST_VALUE)
    return Variable(name=str(name), value=None if is_file else text, set_at=place_of(value.value) or place_of(name))


def execution(
    kind: Literal["entrypoint", "arguments", "healthcheck", "hook"], words: list[str], node: sdk.Node
) -> list[Execution]:
    return [Execution(kind=kind, command=words, set_at=place_of(node.value))] if words else []


def started_by(entrypoint: list[str], arguments: list[str], node: sdk.Node) -> list[Execution]:
    return execution("entrypoint" if entrypoint else "arguments", entrypoint + arguments, node)


def docker_health_check(test: sdk.Node) -> list[Execution]:
    """A string, or a list that starts with CMD-SHELL, is handed to the image's shell."""
    match test.texts():
        case ["CMD", *words]:
            return execution("healthcheck", words, test)
        case ["NONE", *_] | []:
            return []
    return execution("healthcheck", ["/bin/sh", "-c", " ".join(test.texts()).removeprefix("CMD-SHELL ")], test)


def settings_of(node: sdk.Node, prefix: str = "") -> dict[str, str]:
    """Nested settings by dotted keys."""
    settings: dict[str, str] = {}
    for key, child in node.items():
        if child.is_mapping:
            settings |= settings_of(child, f"{prefix}{key}.")
        elif child.texts():
            settings[prefix + key] = ",".join(child.texts())
    return settings


def container(
    name: str | None, image: sdk.Node, variables: Iterable[Variable], ports: Iterable[int | None], **fields: object
) -> Container:
    by_name = {variable.name: variable for variable in variables}
    return Container(
        name=name or "",
        image=image.text or None,
        image_set_at=place_of(image.value) if image.text else None,
        ports=distinct(port for port in ports if port),
        env=list(by_name),
        variables=list(by_name.values()),
        **fields,
    )
