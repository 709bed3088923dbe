"""Reports each Dockerfile's stages."""

from codegenie import sdk
from codegenie.delivery.docker.dockerfile_names import is_dockerfile
from codegenie.delivery.docker.stages import evaluate
from codegenie.delivery.docker.syntax import parse
from codegenie_schemas.slices.dockerfile import Dockerfile, DockerfileFacts


def _read(probe: sdk.Probe, file: sdk.SourceFile) -> Dockerfile | None:
    dockerfile, warnings = evaluate(file.path, parse(file.text()))
    if warnings and is_dockerfile(file.name) == "if_it_parses":
        return None
    for warning in warnings:
        probe.report(file.path, warning)
    return dockerfile


def gather(probe: sdk.Probe) -> DockerfileFacts | sdk.Skip:
    dockerfiles = []
    for file in probe.files:
        with probe.reading(file):
            if is_dockerfile(file.name) != "no" and (dockerfile := _read(probe, file)):
                dockerfiles.append(dockerfile)
    return DockerfileFacts(dockerfiles=dockerfiles) if dockerfiles else sdk.Skip()


if __name__ == "__main__":
    sdk.run(gather)
