"""The steps past the tests: images, smoke tests, and what CI and reviewers will do."""

import re
import shlex
from collections.abc import Iterator

from codegenie.query.basis import Basis
from codegenie.query.impact.delivery import image_node
from codegenie.query.impact.layout import load_route
from codegenie.query.impact.trace import Impact
from codegenie.query.plan.check import Check, as_operand, check
from codegenie.query.snapshot import with_folders
from codegenie.query.verbs.blast_radius import affected_owners
from codegenie.sdk.paths import folder_of, name_of
from codegenie_schemas.route import RouteImage
from codegenie_schemas.slices.deployment import DeploymentFacts
from codegenie_schemas.slices.dockerfile import Dockerfile, DockerfileFacts

_SMOKE_SCRIPT = re.compile(r"(?:^|/)(?:[\w.-]*[-_.])?smoke(?:[-_]?tests?)?\.(?:ba)?sh$", re.IGNORECASE)
_COMPOSE_BASES = ("compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml")
_BUILDERS = {"compose": "docker compose -f {} build {}", "bake": "docker buildx bake -f {} {}"}


def _open_arguments(dockerfile: Dockerfile) -> list[str]:
    declared = [dockerfile.args, *(stage.args for stage in dockerfile.stages)]
    automatic = ("TARGET", "BUILD")  # BuildKit sets TARGETARCH, BUILDPLATFORM and their kin.
    return [
        name for args in declared for name, value in args.items() if value is None and not name.startswith(automatic)
    ]


def _image_check(impact: Impact, image: RouteImage, dockerfile: Dockerfile, basis: Basis) -> Check:
    deployed = impact.snapshot.index.facts(DeploymentFacts)
    unset = _open_arguments(dockerfile)
    for build in deployed.image_builds if deployed and unset else ():
        if (build.dockerfile, build.context) == (image.path, image.context) and build.source in _BUILDERS:
            command = _BUILDERS[build.source].format(shlex.quote(build.path), shlex.quote(as_operand(build.name)))
            return check("image", command, ".", [image.name], is_declared=True)
    if any("$" in stage.base_image for stage in dockerfile.stages):
        basis.gap("build_argument_unknown", image.path, "{} needs a build argument whose value is not known")
    arguments = [f"--build-arg={pair}" for pair in image.variant.split()]
    return check(
        "image",
        shlex.join(["docker", "build", "-f", image.path, *arguments, as_operand(image.context)]),
        ".",
        [image.name],
    )


def _bundle_checks(impact: Impact) -> Iterator[Check]:
    route = impact.snapshot.index.view(load_route)
    places = {
        place for file in impact.changed if impact.layout.role_of(file) != "document" for place in with_folders(file)
    }
    bundles = [bundle for bundle in route.bundles if places.intersection(bundle.files)]
    declared = {re.sub(r"(?<= )\./|/$", "", found.runs) for found in route.declared}
    built = {file for bundle in bundles if bundle.kind == "kustomization" for file in bundle.files}
    for bundle in (bundle for bundle in bundles if bundle.kind != "manifest" or bundle.path not in built):
        file, folder = (shlex.quote(as_operand(path)) for path in (bundle.path, folder_of(bundle.path)))
        bases = [
            path
            for path in bundle.files
            if path != bundle.path and name_of(path) in _COMPOSE_BASES and folder_of(path) == folder_of(bundle.path)
        ]
        below = "".join(f" -f {shlex.quote(as_operand(path))}" for path in bases)
        command = {
            "chart": f"helm lint {folder}",
            "kustomization": f"kustomize build {folder}",
            "compose": f"docker compose{below} -f {file} config --quiet",
            "manifest": f"kubeconform -ignore-missing-schemas {file}",
        }[bundle.kind]
        yield check("lint", command, ".", [bundle.path], is_declared=command in declared)


def delivery_checks(impact: Impact, basis: Basis, *, is_task: bool) -> Iterator[Check]:
    index = impact.snapshot.index
    yield from _bundle_checks(impact)
    facts = index.facts(DockerfileFacts) if impact.of("image") else None
    dockerfiles = {file.path: file for file in facts.dockerfiles} if facts else {}
    for image in index.view(load_route).images:
        if image_node(image) in impact.walk.steps and image.name not in impact.targets.by_id:
            dockerfile = dockerfiles.get(image.name)
            yield (
                _image_check(impact, image, dockerfile, basis)
                if dockerfile
                else check("image", None, ".", [image.name])
            )
    if impact.of("image") or is_task:
        near = {None, ".", *(node.path for node in impact.of("package"))}
        for path in index.column("SELECT path FROM files WHERE path LIKE '%smoke%' AND NOT outside"):
            if _SMOKE_SCRIPT.search(path) and impact.layout.package_of(path) in near:
                yield check("smoke", f"bash {shlex.quote(as_operand(path))}", ".", [path], is_declared=True)
    if jobs := impact.of("ci_job"):
        yield check("ci", None, None, (job.name for job in jobs))
    if owners := affected_owners(impact):
        yield check("review", None, None, owners)
