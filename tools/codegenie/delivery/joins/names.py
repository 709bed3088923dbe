"""The one place that tells which of the repository's images a name means."""

import re
from collections import defaultdict
from fnmatch import fnmatchcase

from codegenie.delivery.docker.build_context import GENERIC_FOLDERS
from codegenie.delivery.joins.builds import Build
from codegenie.delivery.joins.known import VARIABLE, Known
from codegenie.sdk.paths import ROOT, ancestors, folder_of, name_of
from codegenie_schemas.route import ImageUse
from codegenie_schemas.slices.deployment import image_name

# A variable that ends in the repository's own name.
_OWN_NAME = re.compile(
    r"(?i)(?:github\.repository|repository\.name)\s*\}\}(?::|$)|\$\{?(?:GITHUB_REPOSITORY|CI_REGISTRY_IMAGE|CI_PROJECT_(?:PATH|NAME))\}?(?::|$)"
)
# Model-labelled: who publishes images for others to run, and the most used of Docker's official images.
_PUBLISHERS = re.compile(
    r"""(?x) (?:^|/)(?:library|bitnami\w*|grafana|prom|prometheus[\w-]*|jaegertracing|openzipkin|otel|opensearchproject|elastic\w*
    |confluentinc|apache|hashicorp|envoyproxy|istio|minio|keycloak|valkey|curlimages|mailhog|axllent|localstack|dpage
    |distroless|chainguard|nginxinc|fluent|datadog|amazon|open-feature|oauth2-proxy|cloud-sql-connectors)/
    | ^(?:(?:registry\.)?k8s\.(?:gcr\.)?io|mcr\.microsoft\.com|docker\.elastic\.co|registry\.access\.redhat\.com)/
    | ^(?:docker\.io/)?(?:adminer|alpine|busybox|caddy|cassandra|consul|debian|elasticsearch|golang|haproxy|httpd|influxdb|kibana
    |mariadb|memcached|mongo|mysql|nats|neo4j|nginx|node|postgres|python|rabbitmq|redis|registry|traefik|ubuntu|vault|zookeeper)$"""
)


def plain_name(reference: str) -> str:
    """Without its tag, and with `*` for each variable."""
    return image_name(VARIABLE.sub("*", reference))


def tag_of(reference: str) -> str:
    """With `*` for each variable."""
    plain = VARIABLE.sub("*", reference)
    return plain.removeprefix(image_name(plain)).lstrip(":") or "latest"


def _likely_names(known: Known, dockerfile: str) -> set[str]:
    """What an image would be called: after the `api` of `Dockerfile.api`, or else its folder or its package."""
    if variant := re.sub(r"(?i)[._-]?(docker|container)file[._-]?", "", name_of(dockerfile)):
        return {variant.lower()}
    folder = next(folder for folder in ancestors(dockerfile) if name_of(folder) not in GENERIC_FOLDERS)
    package = known.packages.get(folder)
    return {re.split("[/:]", name)[-1].lower() for name in (folder, package.name if package else folder)}


def _without_registry(name: str) -> str:
    host, _, rest = name.partition("/")
    return rest if "/" in rest and ("." in host or ":" in host) else name


def _likeness(used: str, built: str) -> int:
    """A tool may put a registry in front of a name, an image may be copied to another, and one may be a variable."""
    if used == built:
        return 2
    is_prefixed = used.endswith(f"/{built}") or built.endswith(f"/{used}")
    return int(is_prefixed or _without_registry(used) == _without_registry(built) or "*" in used or "*" in built)


class ImageNames:
    def __init__(self, known: Known, builds: list[Build]) -> None:
        self._pulled = {image_name(stage.base_image) for file in known.dockerfiles for stage in file.stages}
        self._declared: dict[str, list[tuple[str, Build]]] = defaultdict(list)
        for build in builds:
            for name in map(plain_name, build.names):
                if "*" not in name_of(name) and (build.dockerfile or build.context):
                    self._declared[name_of(name)].append((name, build))
        self._by_repository = [
            build for build in builds if build.dockerfile and any(map(_OWN_NAME.search, build.names))
        ]
        named = self.named = {build.dockerfile or name for claims in self._declared.values() for name, build in claims}
        self._guessed: dict[str, list[str]] = defaultdict(list)
        for file in (file for file in known.dockerfiles if file.path not in named):
            for name in _likely_names(known, file.path) - set(map(name_of, self._pulled)):
                self._guessed[name].append(file.path)

    def declared(self, reference: str, used_in: str) -> list[ImageUse]:
        name = plain_name(reference)
        ranked = [(_likeness(name, built), built, build) for built, build in self._declared.get(name_of(name), ())]
        # `nginx` is not the repository's example.com/nginx, if some Dockerfile pulls it.
        needed = max(2 if name in self._pulled else 1, *(rank for rank, _, _ in ranked), 0)
        best = [(built, build) for rank, built, build in ranked if rank == needed]
        # One name may stand for many images, which their tags tell apart.
        tag = tag_of(reference)
        tagged = [pair for pair in best if any(fnmatchcase(tag, tag_of(written)) for written in pair[1].names)]
        best = (
            tagged
            if "*" not in tag and tag != "latest" and len({build.dockerfile for _, build in best}) > 1 and tagged
            else best
        )
        # Two projects may each build an image of one name. Then the one that is beside the user is meant.
        near = [(built, build) for built, build in best if folder_of(build.said_in) == folder_of(used_in)]
        return [
            ImageUse(
                build.dockerfile or built,
                build.context,
                f"{reference}, which {build.said_in} builds from it",
                variant=build.variant,
            )
            for built, build in near or best
        ]

    def meant(self, reference: str, used_in: str) -> list[ImageUse]:
        name, evidence = name_of(image_name(reference)).lower(), f"{reference}, which is matched by its name alone"
        at_root = self._guessed.get(ROOT, []) if image_name(reference) not in self._pulled else []
        at_root = [*at_root, *(build.dockerfile for build in self._by_repository if build.dockerfile)]
        return (
            self.declared(reference, used_in)
            or [ImageUse(path, None, evidence) for path in self._guessed.get(name, [])]
            or [ImageUse(path, None, evidence, if_repository_is=name) for path in dict.fromkeys(at_root)]
        )

    def is_third_party(self, reference: str) -> bool:
        name = plain_name(reference)
        return name in self._pulled or bool(_PUBLISHERS.search(name))

    def is_beside_our_own(self, reference: str) -> bool:
        """Whether it is in a registry's folder that the repository builds into."""
        folder = folder_of(plain_name(reference))
        return folder != ROOT and any(
            folder_of(name) == folder for claims in self._declared.values() for name, _ in claims
        )
